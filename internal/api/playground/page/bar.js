// The bar at the top: who is asking, how to be someone else, and what this server lacks.

import { messageOf } from "./api.js";
import { canBeAnyone, server } from "./server.js";
import { become, currentAuthorization, signOut } from "./session.js";
import { restoreTour } from "./tabs.js";

/** @import { Caller } from "./caller.js" */

const { createElement: h, Fragment, useEffect, useState } = React;
const { Button } = GraphiQL.React;

/** @param {Caller} caller */
function describe({ viewer, problem, authorization, isByHand }) {
  if (viewer === undefined) return problem ?? "Asking the server who you are…";
  if (viewer) {
    const who = `You are ${viewer.user.nickname} (${viewer.phone})${viewer.isAdmin ? ", an admin" : ""}`;
    return isByHand ? `${who}, by this tab's Authorization header.` : `${who}.`;
  }
  if (isByHand) return "You are a guest: the server does not know this tab's Authorization header.";
  return authorization ? "You are a guest: your session has ended." : "You are a guest.";
}

/** @param {{caller: Caller, onChoose: (phone: string) => void}} props */
function PersonChooser({ caller, onChoose }) {
  const [phone, setPhone] = useState("");
  const people = server.people ?? [];
  return h(
    Fragment,
    null,
    people.length > 0 &&
      h(
        "select",
        {
          "aria-label": "Become",
          value: people.some((person) => person.phone === caller.viewer?.phone) ? caller.viewer?.phone : "",
          /** @param {import("react").ChangeEvent<HTMLSelectElement>} event */
          onChange: (event) => onChoose(event.target.value),
        },
        h("option", { value: "", disabled: true }, "Become…"),
        people.map(({ phone, nickname, role }) => h("option", { key: phone, value: phone }, `${nickname}, ${role}`)),
      ),
    h(
      "form",
      {
        onSubmit(event) {
          event.preventDefault();
          onChoose(phone);
        },
      },
      h("input", {
        type: "tel",
        required: true,
        "aria-label": "Any phone",
        placeholder: "Any phone",
        value: phone,
        onChange: (event) => setPhone(event.target.value),
      }),
      h(Button, { type: "submit" }, "Sign in"),
    ),
  );
}

/** @param {{caller: Caller}} props */
export function Bar({ caller }) {
  const [problem, setProblem] = useState("");
  useEffect(() => setProblem(""), [caller.authorization]);
  /** @param {string} phone */
  const onChoose = (phone) => {
    setProblem("");
    become(phone).catch((error) => setProblem(`Could not sign in: ${messageOf(error)}`));
  };

  return h(
    Fragment,
    null,
    h(
      "div",
      { className: "row" },
      h("h1", null, "Tandian"),
      h("span", { role: "status" }, describe(caller)),
      canBeAnyone && !caller.isOutdated && h(PersonChooser, { caller, onChoose }),
      currentAuthorization() && h(Button, { onClick: signOut }, "Sign out"),
      h(Button, { onClick: restoreTour }, "Restore the tour"),
      h("nav", null, h("a", { href: "app/" }, "App"), "\u00a0·\u00a0", h("a", { href: "console/" }, "Console")),
    ),
    problem && h("p", { role: "alert" }, problem),
    caller.isOutdated
      ? h(
          "p",
          { role: "note" },
          "The server has been restarted with other settings. ",
          h(Button, { onClick: () => location.reload() }, "Reload"),
        )
      : server.gaps?.map(({ text, command }) => h("p", { key: text, role: "note" }, text, " ", h("code", null, command))),
  );
}
