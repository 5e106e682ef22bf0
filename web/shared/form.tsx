import { Button, type ButtonProps, Group, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { messageOf, Unreachable } from "./errors";
import { notify } from "./notice";
import { Problem, useWhenReachable } from "./screen";

/** What was typed into a form, by the inputs' names. */
export class Values {
  constructor(private readonly data: FormData) {}

  text = (name: string): string => String(this.data.get(name) ?? "").trim();
  optional = (name: string): string | null => this.text(name) || null;
  all = (name: string): string[] => this.data.getAll(name).map(String);
}

export interface FormProps {
  /** The label of the button. */
  submit: string;
  onSubmit: (values: Values) => Promise<unknown> | undefined;
  isDangerous?: boolean;
  isDisabled?: boolean;
  /** It stands beside the button. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** Sends once however often it is pressed, and keeps what was typed when that fails. */
export function Form({ submit, onSubmit, isDangerous, isDisabled, aside, children }: FormProps) {
  const [isSending, setSending] = useState(false);
  const [error, setError] = useState<unknown>();
  useWhenReachable(() => error instanceof Unreachable && setError(undefined));

  async function send(form: HTMLFormElement): Promise<void> {
    if (isSending) return;
    setSending(true);
    setError(undefined);
    try {
      await onSubmit(new Values(new FormData(form)));
    } catch (failure) {
      setError(failure);
    }
    setSending(false);
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation(); // A dialog's form may stand inside another, as React sees it.
        void send(event.currentTarget);
      }}
    >
      <Stack>
        {children}
        <Problem error={error} />
        <Group gap="sm">
          <Button type="submit" loading={isSending} disabled={isDisabled} color={isDangerous ? "red.9" : undefined}>
            {submit}
          </Button>
          {aside}
        </Group>
      </Stack>
    </form>
  );
}

/** A button for what needs nothing typed and no second thought. A failure goes to the notice. */
export function Action({ onPress, ...button }: ButtonProps & { onPress: () => Promise<unknown> }) {
  const [isBusy, setBusy] = useState(false);
  async function press(): Promise<void> {
    setBusy(true);
    await onPress().catch((error: unknown) => notify(messageOf(error), true));
    setBusy(false);
  }
  return <Button {...button} loading={isBusy} onClick={press} />;
}
