import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap } from "@codemirror/view";
import { newlineOf } from "@/lib/pawprints/newline.ts";
import { completePawprint, type Vocabulary } from "./completion.ts";
import { goTo, look } from "./look.ts";

const REPLACED = "replace";

export interface Mark {
  severity: Diagnostic["severity"];
  line: number;
  /** Without one, the whole line is marked. */
  column?: number;
  message: string;
}

interface Options {
  parent: HTMLElement;
  source: string;
  readOnly: boolean;
  onType: (source: string) => void;
}

/** CodeMirror, for a Pawprint. It gives its text back with the line ends that it came with. */
export class TextEditor {
  readonly #view: EditorView;
  #newline: string;
  #vocabulary: Vocabulary = [];

  constructor({ parent, source, readOnly, onType }: Options) {
    this.#newline = newlineOf(source);
    const extensions = [
      look("Pawprint text"),
      history(),
      highlightActiveLine(),
      lintGutter(),
      autocompletion({ override: [completePawprint(() => this.#vocabulary)], icons: false }),
      // Tab only accepts a completion, and otherwise leaves the editor as it would any field.
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorState.readOnly.of(readOnly),
      EditorView.updateListener.of(({ docChanged, transactions, state: { doc } }) => {
        const isTyped = docChanged && !transactions.some((each) => each.isUserEvent(REPLACED));
        if (isTyped) onType(doc.sliceString(0, doc.length, this.#newline));
      }),
    ];
    this.#view = new EditorView({ parent, doc: source, extensions });
  }

  /** One step of the undo history that touches only what differs, so that the cursor and the scroll stay. */
  replace(source: string): void {
    this.#newline = newlineOf(source);
    const text = source.replace(/\r\n?/g, "\n");
    const changes = diff(this.#view.state.doc.toString(), text, { scanLimit: 500 }).map(
      ({ fromA, toA, fromB, toB }) => ({
        from: fromA,
        to: toA,
        insert: text.slice(fromB, toB),
      }),
    );
    this.#view.dispatch({ changes, userEvent: REPLACED, annotations: isolateHistory.of("full") });
  }

  annotate(marks: Mark[], vocabulary: Vocabulary): void {
    this.#vocabulary = vocabulary;
    const { state } = this.#view;
    const diagnostics = marks.map(({ severity, line, column, message }): Diagnostic => {
      const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
      if (column === undefined) return { severity, message, from: from + text.search(/\S|$/), to };
      const start = Math.min(from + column - 1, to);
      const word = /^[\w."'*-]+|^\S?/.exec(text.slice(column - 1))?.[0] ?? "";
      return { severity, message, from: start, to: start + word.length };
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  show(line: number, column?: number): void {
    goTo(this.#view, line, column);
    this.#view.focus();
    this.#view.dom.scrollIntoView({ block: "nearest" });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
