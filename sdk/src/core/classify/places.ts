import { isJsonObject, type Json } from "../json.ts";
import { PLACEHOLDER } from "../shield/spans.ts";
import { relation, WILDCARD } from "./glob.ts";
import { CREDENTIALS, HOME_CREDENTIALS, NOT_CREDENTIALS, TEMPORARY } from "./tables/places.ts";

/** Stands in text for a part whose value can't be known: a variable, a command's output, a masked secret. */
export const UNKNOWN = "\ufffd";

/** An agent picks its own "password", so a masked repeat of one may stand for any word. */
export const REPEATED_SECRET = "[secret:repeated";

/** Where a call runs. The application gives it as `context.workspace`; whatever is left out is unknown. */
export interface Workspace {
  project?: string;
  cwd?: string;
  home?: string;
  /** With no `cwd`, folders where a relative path may start. They count only for `credentials` and `guarded`. */
  bases?: readonly string[];
  /** Files and folders that `risk.paths` marks as `guarded`. */
  guarded?: readonly string[];
  /** The symbolic links on the way to the call's paths. */
  links?: readonly { path: string; target: string }[];
  /** @internal Looks links up in place of `links`. */
  readLink?: ReadLink;
}

type ReadLink = (path: string) => string | undefined;

/** `unknown` is for a path that is given to a program which may do anything with it. */
export const ACCESSES = ["read", "write", "delete", "unknown"] as const;
export type Access = (typeof ACCESSES)[number];

export interface RiskPath {
  /** Absolute where that can be known, with `?` for a part that can't. */
  path: string;
  access: Access;
  inside_project: boolean;
  temporary: boolean;
  credentials: boolean;
  guarded: boolean;
}

/** Each folder that a command may be running in. An empty one is the call's own, when that is unknown. */
export type Folders = readonly string[];

const LONGEST_PATH = 4096;
const MOST_LINKS = 40;
const MOST_FOLDERS = 64;
const DRIVE = /^([A-Za-z]):[\\/]/;
/** An empty name, `.` or `..` among the steps of an absolute path. */
const UNTIDY = /\/\.{0,2}(?:\/|$)/;
/** Wildcards that some shells let match `..`. */
const MAY_CLIMB = /^\.(?:\*+|\?\**|\[\.[^/]*)$|^\.\.\*+$/;

/** The well-formed parts of a call's `context.workspace`. */
export function workspaceOf(value: Json | undefined): Workspace {
  if (!isJsonObject(value)) return {};
  const text = (field: Json | undefined): string | undefined =>
    typeof field === "string" ? field : undefined;
  const list = (field: Json | undefined): Json[] => (Array.isArray(field) ? field : []);
  return {
    project: text(value.project),
    cwd: text(value.cwd),
    home: text(value.home),
    bases: list(value.bases).flatMap((path) => text(path) ?? []),
    guarded: list(value.guarded).flatMap((path) => text(path) ?? []),
    links: list(value.links)
      .filter(isJsonObject)
      .map(({ path, target }) => ({ path: text(path) ?? "", target: text(target) ?? UNKNOWN })),
  };
}

export function withoutPlaceholders(text: string): string {
  return text.includes("[") ? text.replace(PLACEHOLDER, UNKNOWN) : text;
}

/** `C:\a` is written `/c/a`, as Git Bash does. */
function withSlashes(path: string): string {
  const drive = DRIVE.exec(path)?.[1];
  return drive ? `/${drive.toLowerCase()}/${path.slice(3).replaceAll("\\", "/")}` : path;
}

function passesLink(path: string, readLink: ReadLink, followsLast: boolean): boolean {
  for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1))
    if (readLink(path.slice(0, end)) !== undefined) return true;
  return followsLast && readLink(path) !== undefined;
}

/** Follows links step by step, since `link/..` is not where the link is. */
function normalise(path: string, readLink?: ReadLink, followsLast = true): string {
  const isAbsolute = path.startsWith("/");
  if (isAbsolute && !UNTIDY.test(path) && !(readLink && passesLink(path, readLink, followsLast))) return path;
  const ahead = path.split("/").reverse();
  let names: string[] = [];
  for (let followed = 0, name; (name = ahead.pop()) !== undefined;) {
    if (name === "" || name === ".") continue;
    const last = names.at(-1);
    if (name !== "..") names.push(name);
    else if (last === undefined ? !isAbsolute : /^(?:\.\.|~|\*\*)$|\ufffd/.test(last)) names.push(name);
    else names.pop();
    const follows = isAbsolute && readLink && (followsLast || ahead.length > 0);
    const target = follows ? readLink(`/${names.join("/")}`) : undefined;
    if (target === undefined) continue;
    if (++followed > MOST_LINKS) return UNKNOWN;
    const steps = withSlashes(target);
    names = steps.startsWith("/") ? [] : names.slice(0, -1);
    ahead.push(...steps.split("/").reverse());
  }
  return isAbsolute ? `/${names.join("/")}` : names.join("/") || ".";
}

function isBelow(path: string, folder: string | undefined): boolean {
  return folder !== undefined && path !== folder && path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** Turns paths as they are written into what a rule can judge, with no look at the disk. */
export class Places {
  readonly start: Folders;
  readonly #project: string | undefined;
  readonly #home: string;
  readonly #guarded: string[];
  readonly #bases: readonly string[];
  readonly #readLink: ReadLink | undefined;

  constructor(workspace: Workspace) {
    const { project, cwd, home, guarded = [], bases = [], links, readLink } = workspace;
    const targets = links?.length ? new Map(links.map(({ path, target }) => [path, target])) : undefined;
    this.#readLink = readLink ?? (targets && ((path) => targets.get(path)));
    const absolute = (given: string | undefined, follows: boolean): string | undefined => {
      const path = given && given.length <= LONGEST_PATH ? withSlashes(given) : "";
      return path.startsWith("/") ? normalise(path, follows ? this.#readLink : undefined) : undefined;
    };
    this.#project = absolute(project, true);
    this.#home = absolute(home, true) ?? "~";
    this.start = [absolute(cwd, true) ?? ""];
    this.#bases = bases.slice(0, MOST_FOLDERS);
    const both = new Set<string | undefined>();
    for (const path of guarded.slice(0, MOST_FOLDERS))
      both.add(absolute(path, false)?.toLowerCase()).add(absolute(path, true)?.toLowerCase());
    this.#guarded = [...both].filter((path) => path !== undefined);
  }

  /** Where `cd` leads. A shell takes `..` by the name, and other programs by the disk, so both count. */
  enter(written: string, folders: Folders): Folders {
    const joined = folders.map((folder) => this.#join(written, folder));
    return [...new Set(joined.flatMap((path) => [normalise(path), ...(path.includes("..") ? [path] : [])]))];
  }

  describe(written: string, use: Access | "list", folder: string): RiskPath {
    const joined = this.#join(written, folder);
    const named = normalise(joined);
    // Deleting a link leaves what it points to.
    const path = this.#readLink ? normalise(joined, this.#readLink, use !== "delete") : named;
    const isKnown = !path.includes(UNKNOWN) && !path.split("/").some((name) => MAY_CLIMB.test(name));
    // Some disks ignore letter case.
    const spellings = named === path ? [path.toLowerCase()] : [path.toLowerCase(), named.toLowerCase()];
    for (const base of joined.startsWith("/") || joined.startsWith(UNKNOWN) ? [] : this.#bases) {
      const guess = this.#join(joined, withSlashes(base));
      spellings.push(
        normalise(guess).toLowerCase(),
        normalise(guess, this.#readLink, use !== "delete").toLowerCase(),
      );
    }
    const isInside = isBelow(path, this.#project) || (path === this.#project && use !== "delete");
    return {
      path: path.replaceAll(UNKNOWN, "?"),
      access: use === "list" ? "read" : use,
      inside_project: isKnown && isInside,
      temporary: isKnown && this.#isTemporary(path, use),
      credentials: use !== "list" && spellings.some((each) => this.#holdsCredentials(each, use)),
      guarded: spellings.some((each) => this.#isGuarded(each, use)),
    };
  }

  guards(folder: string): boolean {
    return !folder.includes(UNKNOWN) && this.#isGuarded(folder.toLowerCase(), "list");
  }

  #join(written: string, folder: string): string {
    const path = withSlashes(withoutPlaceholders(written));
    if (path.length + folder.length > LONGEST_PATH) return UNKNOWN;
    if (path === "~" || path.startsWith("~/")) return this.#home + path.slice(1);
    if (path.startsWith("~")) return path.replace(/^[^/]*/, UNKNOWN);
    return folder === "" || path.startsWith("/") || path.startsWith(UNKNOWN) ? path : `${folder}/${path}`;
  }

  /** A project or a home may itself be in a temporary folder, and then its neighbours are no scratch files. */
  #isTemporary(path: string, use: Access | "list"): boolean {
    const top = TEMPORARY.exec(path)?.[0];
    if (top === undefined) return false;
    const tops = [this.#project, this.#home].flatMap((folder) => TEMPORARY.exec(folder ?? "") ?? []);
    return use === "delete" ? tops.length === 0 && !/\/[*?[][^/]*$/.test(top) : !tops.includes(top);
  }

  #holdsCredentials(path: string, use: Access): boolean {
    if (CREDENTIALS.test(path)) return !NOT_CREDENTIALS.test(path);
    const home = this.#home.toLowerCase();
    // Whatever reads a whole home folder reads its keys.
    if ((path === home && use !== "write" && use !== "delete") || (use === "read" && isBelow(home, path)))
      return true;
    if (!WILDCARD.test(path))
      return (
        use === "read" &&
        isBelow(path, home) &&
        HOME_CREDENTIALS.some((file) => isBelow(`${home}/${file}`, path))
      );
    const name = path.slice(path.lastIndexOf("/") + 1);
    return (
      (name !== "*" && relation(name, ".env") === "same") ||
      HOME_CREDENTIALS.some((file) => relation(path, `${home}/${file}`) !== undefined)
    );
  }

  /** A folder above a guarded file counts too, but the project's own only when it is deleted. */
  #isGuarded(path: string, use: Access | "list"): boolean {
    const project = this.#project?.toLowerCase() ?? "";
    const reaches =
      use === "delete" ||
      ((use === "write" || use === "unknown") && path !== project && !isBelow(project, path));
    return this.#guarded.some((file) => {
      const found = path.includes(UNKNOWN)
        ? relation(`/**/${path.slice(path.lastIndexOf("/") + 1)}`, file)
        : relation(path, file);
      return found === "same" || (found === "above" && reaches);
    });
  }
}
