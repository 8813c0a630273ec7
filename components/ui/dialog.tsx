"use client";
import { Dialog as Radix } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Button, type ButtonLook } from "./button.tsx";
import { Form, type FieldReader } from "./form.tsx";

interface FormDialogProps {
  title: string;
  description: ReactNode;
  submit: string;
  look?: ButtonLook;
  /** What it resolves to takes the form's place. With nothing, the dialog closes. */
  onSubmit: (field: FieldReader) => Promise<ReactNode | void>;
  /** The button that opens it. Without one, give `open` and `onOpenChange`. */
  trigger?: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** Called when the person has read what `onSubmit` resolved to. */
  onDone?: () => void;
  children?: ReactNode;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, description, submit, look, onSubmit, trigger, onDone, children } = props;
  const [ownOpen, setOwnOpen] = useState(false);
  const [result, setResult] = useState<ReactNode>();
  const { open = ownOpen, onOpenChange = setOwnOpen } = props;
  const setOpen = (next: boolean): void => {
    if (result) onDone?.();
    setResult(undefined);
    onOpenChange(next);
  };
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 grid items-start justify-items-center overflow-y-auto bg-scrim p-4 pt-[12vh]">
          <Radix.Content
            // A stray click must not throw away a secret that is shown only once.
            onInteractOutside={(event) => result && event.preventDefault()}
            className="card w-full max-w-md min-w-0 p-5 shadow-2xl outline-none"
          >
            <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
            <Radix.Description className="mt-1 mb-4 wrap-anywhere text-muted">
              {description}
            </Radix.Description>
            {result ? (
              <div className="space-y-4">
                {result}
                <Radix.Close asChild>
                  <Button
                    look="primary"
                    className="w-full"
                    // Nor must the second half of a double click on the form's button.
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
                  const next = await onSubmit(field);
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
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
