// The strip under the answer, which offers what the open tab needs: another person, or a friend.

import { messageOf } from "./api.js";
import { callFriend } from "./friend.js";
import { canBeAnyone, server } from "./server.js";
import { become } from "./session.js";

/** @import { Caller } from "./caller.js" */
/** @import { Tab } from "./tour.js" */

/** @typedef {{text: string, button?: {label: string, press: () => Promise<string | void>}}} Offer */

const { createElement: h, useEffect, useState } = React;
const { Button, useExecutionContext } = GraphiQL.React;

/**
 * @param {Tab | undefined} tab
 * @param {Caller} caller
 * @param {boolean} isSubscribed
 * @returns {Offer | null}
 */
function offerFor(tab, caller, isSubscribed) {
  const { friend, as } = tab ?? {};
  if (isSubscribed) {
    if (!friend || !canBeAnyone) return { text: `Listening. ${friend?.otherwise ?? ""}` };
    const press = () => callFriend(friend.favour, caller.authorization);
    return { text: "Listening.", button: { label: friend.label, press } };
  }
  if (!as) return null;
  const person = server.people?.find(({ role }) => role === as.role);
  if (!person) return { text: as.otherwise };
  if (person.phone === caller.viewer?.phone) return null;
  return { text: `This tab is for ${as.role}.`, button: { label: `Become ${as.role}`, press: () => become(person.phone) } };
}

/** @param {{tab: Tab | undefined, caller: Caller}} props */
export function Helper({ tab, caller }) {
  const { isSubscribed } = useExecutionContext({ nonNull: true });
  const [news, setNews] = useState("");
  useEffect(() => setNews(""), [tab, isSubscribed]);

  const offer = offerFor(tab, caller, isSubscribed);
  if (!offer || caller.isOutdated) return null;
  const { text, button } = offer;
  const onClick = async () => setNews((await button?.press().catch(messageOf)) ?? "");
  return h(
    "div",
    { className: "row", role: "group", "aria-label": "Help with this tab" },
    h("span", { role: "status" }, news || text),
    button && h(Button, { onClick }, button.label),
  );
}
