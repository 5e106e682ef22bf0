// The strip under the answer, which offers a subscription a friend to cause its event.

import { messageOf } from "./api.js";
import { callFriend } from "./friend.js";
import { canBeAnyone } from "./server.js";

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
  if (!isSubscribed) return null;
  const friend = tab?.friend;
  if (!friend || !canBeAnyone) return { text: `Listening. ${friend?.otherwise ?? ""}` };
  const press = () => callFriend(friend.favour, caller.authorization);
  return { text: "Listening.", button: { label: friend.label, press } };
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
