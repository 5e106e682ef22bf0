import { fetcher } from "./fetcher.js";
import { publishAsFriend } from "./friend.js";
import { forget, recall, watch } from "./memory.js";
import { tour } from "./tour.js";

const { createElement: h, useEffect, useState, useSyncExternalStore } = React;
const { Button, useExecutionContext } = GraphiQL.React;

/** @param {import("./memory.js").Name} name */
const useRecalled = (name) => useSyncExternalStore(watch, () => recall(name));

function StatusBar() {
  const token = useRecalled("token");
  const nickname = useRecalled("nickname");
  // Only a server that hands out codes lets the page sign a friend in. Any other would text a stranger.
  const handsOutCodes = useRecalled("devCode") !== null;
  const { isSubscribed } = useExecutionContext({ nonNull: true });
  const [news, setNews] = useState("");
  useEffect(() => setNews(""), [isSubscribed]);

  const identity = token ? `Signed in as ${nickname ?? "the last user to log in"}.` : "Not signed in.";
  return h(
    "div",
    { className: "status-bar" },
    h("span", { role: "status" }, news || identity),
    isSubscribed && handsOutCodes && h(Button, { onClick: () => publishAsFriend().then(setNews) }, "Publish as a friend"),
    token && !isSubscribed && h(Button, { onClick: () => forget("token", "nickname") }, "Forget token"),
  );
}

ReactDOM.createRoot(/** @type {HTMLElement} */ (document.getElementById("playground"))).render(
  h(
    GraphiQL,
    { fetcher, defaultTabs: tour, defaultEditorToolsVisibility: "variables" },
    h(GraphiQL.Logo, null, "Tandian"),
    h(GraphiQL.Footer, null, h(StatusBar)),
  ),
);
