import { Button, type ButtonProps, Modal, Text } from "@mantine/core";
import { useDisclosure, useHotkeys } from "@mantine/hooks";
import { Form, type FormProps } from "./form";
import { t } from "./i18n";

interface DialogProps extends Omit<FormProps, "submit"> {
  /** It is on the button that opens the dialog, and is its title. */
  label: string;
  submit?: string;
  /** What will happen, for something that cannot be undone. */
  warning?: string;
  button?: ButtonProps;
  hotkey?: string;
}

/** A button that asks first. */
export function Dialog({ label, submit = label, warning, button, hotkey, onSubmit, children, ...form }: DialogProps) {
  const [isOpen, { open, close }] = useDisclosure();
  useHotkeys(hotkey ? [[hotkey, () => document.querySelector("[role=dialog]") || open()]] : []);
  return (
    <>
      <Button variant="default" {...button} onClick={open} aria-keyshortcuts={hotkey}>
        {label}
      </Button>
      <Modal opened={isOpen} onClose={close} title={label} centered closeButtonProps={{ "aria-label": t("Close") }}>
        <Form
          {...form}
          submit={submit}
          onSubmit={async (values) => {
            await onSubmit(values);
            close();
          }}
          aside={
            <Button variant="default" onClick={close}>
              {t("Go back")}
            </Button>
          }
        >
          {warning && <Text>{warning}</Text>}
          {children}
        </Form>
      </Modal>
    </>
  );
}

/** The look of a dialog's button among other small links. */
export const quiet: ButtonProps = { variant: "subtle", color: "gray", size: "compact-sm", fw: 400 };
