"use client";
import clsx from "clsx";
import { Dialog as Radix } from "radix-ui";
import { useRef, useState, type ReactNode } from "react";
import { Button, type ButtonLook } from "./button.tsx";
import { Form, type FieldReader } from "./form.tsx";

interface DialogProps {
  title: string;
  description: ReactNode;
  /** The button that opens it. Without one, give `open` and `onOpenChange`. */
  trigger?: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  wide?: boolean;
  /** A stray click doesn't close it, and nor does anything else while its form awaits an answer. */
  sticky?: boolean;
  children?: ReactNode;
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, description, trigger, open, onOpenChange, wide, sticky, children } = props;
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay
          className={clsx(
            "fixed inset-0 z-40 grid grid-cols-1 items-start justify-items-center overflow-y-auto bg-scrim p-4",
            wide ? "md:pt-[6vh]" : "pt-[12vh]",
          )}
        >
          <Radix.Content
            onInteractOutside={(event) => sticky && event.preventDefault()}
            className={clsx(
              "card w-full min-w-0 p-5 shadow-2xl outline-none",
              wide ? "max-w-2xl" : "max-w-md",
            )}
          >
            <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
            <Radix.Description className="mt-1 mb-4 wrap-anywhere text-muted">
              {description}
            </Radix.Description>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  look?: ButtonLook;
  /** What it resolves to takes the form's place. With nothing, the dialog closes. */
  onSubmit: (field: FieldReader) => Promise<ReactNode | void>;
  /** Called when the person has read what `onSubmit` resolved to. */
  onDone?: () => void;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { submit, look, onSubmit, onDone, children } = props;
  const [ownOpen, setOwnOpen] = useState(false);
  const [result, setResult] = useState<ReactNode>();
  const { open = ownOpen, onOpenChange = setOwnOpen } = props;
  const sending = useRef(false);
  const setOpen = (next: boolean): void => {
    if (props.sticky && sending.current) return;
    if (result) onDone?.();
    setResult(undefined);
    onOpenChange(next);
  };
  return (
    <Dialog {...props} open={open} onOpenChange={setOpen} sticky={props.sticky || Boolean(result)}>
      {result ? (
        <div className="space-y-4">
          {result}
          <Radix.Close asChild>
            <Button
              look="primary"
              className="w-full"
              // The second half of a double click on the form's button must not close it unread.
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              Done
            </Button>
          </Radix.Close>
        </div>
      ) : (
        <Form
          submit={submit}
          look={look}
          onSubmit={async (field) => {
            sending.current = true;
            const next = await onSubmit(field).finally(() => (sending.current = false));
            if (next) setResult(next);
            onOpenChange(Boolean(next));
          }}
          beside={
            <Radix.Close asChild>
              <Button>Cancel</Button>
            </Radix.Close>
          }
        >
          {children}
        </Form>
      )}
    </Dialog>
  );
}
