"use client";
import { useId, type ComponentProps, type ReactNode } from "react";

// Under 16 px, a phone zooms in on the field.
export const INPUT =
  "min-h-9 w-full rounded-md border border-edge bg-surface px-2.5 py-1.25 text-base placeholder:text-muted " +
  "[&[readonly]]:bg-canvas [&[readonly]]:text-muted focus-visible:-outline-offset-1 md:min-h-8 md:text-sm";

interface Labels {
  label: ReactNode;
  hint?: ReactNode;
}

interface LabelledProps extends Labels {
  control: (shared: { id: string; className: string; "aria-describedby"?: string }) => ReactNode;
}

function Labelled({ label, hint, control }: LabelledProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="font-medium wrap-anywhere">
        {label}
      </label>
      {control({ id, className: INPUT, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, ...input }: Labels & ComponentProps<"input">): ReactNode {
  return <Labelled label={label} hint={hint} control={(shared) => <input {...shared} {...input} />} />;
}

export function SelectField({ label, hint, ...select }: Labels & ComponentProps<"select">): ReactNode {
  return <Labelled label={label} hint={hint} control={(shared) => <select {...shared} {...select} />} />;
}

export function TextField({ label, hint, ...textarea }: Labels & ComponentProps<"textarea">): ReactNode {
  return (
    <Labelled
      label={label}
      hint={hint}
      control={(shared) => (
        <textarea
          {...shared}
          spellCheck={false}
          className={`${INPUT} field-sizing-content max-h-72 min-w-0 font-mono wrap-anywhere`}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
            key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
          }
          {...textarea}
        />
      )}
    />
  );
}

export function NameField(props: Partial<Labels> & ComponentProps<"input">): ReactNode {
  return <Field label="Name" name="name" required maxLength={100} autoComplete="off" {...props} />;
}

export function FileField(props: Labels & ComponentProps<"input">): ReactNode {
  return <Field type="file" className={`${INPUT} file:mr-3 file:font-medium file:text-accent`} {...props} />;
}

export function CheckField({ label, hint, ...input }: Labels & ComponentProps<"input">): ReactNode {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-solid" {...input} />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

export function NewPasswordField(props: Partial<Labels> & ComponentProps<"input">): ReactNode {
  return (
    <Field
      label="Password"
      hint="At least 8 characters."
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={8}
      required
      {...props}
    />
  );
}
