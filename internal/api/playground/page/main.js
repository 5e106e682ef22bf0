import { Bar } from "./bar.js";
import { useCaller } from "./caller.js";
import { fetcher } from "./fetcher.js";
import { Helper } from "./helper.js";
import { prepareTabs, tabStorage } from "./tabs.js";
import { tour } from "./tour.js";

const { createElement: h, Fragment, useEffect } = React;
const { useEditorContext, useExecutionContext } = GraphiQL.React;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** GraphiQL hears Ctrl-Enter only inside an editor, and on a new page none has the focus. */
function useRunKey() {
  const { run } = useExecutionContext({ nonNull: true });
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function onKeyDown(event) {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
      event.preventDefault();
      run();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [run]);
}

/** All that the page adds to GraphiQL. It is rendered inside it, where its state can be read. */
function Guide() {
  const { tabs, activeTabIndex, queryEditor, responseEditor } = useEditorContext({ nonNull: true });
  const { stop } = useExecutionContext({ nonNull: true });
  const caller = useCaller();
  useRunKey();
  useEffect(() => queryEditor?.setOption("lineWrapping", true), [queryEditor]);
  // A running subscription would go on as the last person, or show its events in another tab.
  useEffect(() => stop(), [caller.authorization, tabs[activeTabIndex].id]);
  // An answer is for whoever asked. Only SignIn's own is what changed the person.
  useEffect(() => {
    if (!caller.authorization || !responseEditor?.getValue().includes(caller.authorization.replace("Bearer ", ""))) {
      responseEditor?.setValue("");
    }
  }, [caller.authorization]);

  const tab = tour.find(({ name }) => name === tabs[activeTabIndex].title);
  return h(
    Fragment,
    null,
    ReactDOM.createPortal(h(Bar, { caller }), element("bar")),
    h(Helper, { tab, caller }),
  );
}

prepareTabs();
ReactDOM.createRoot(element("playground")).render(
  h(
    GraphiQL,
    { fetcher, storage: tabStorage, defaultEditorToolsVisibility: "variables", shouldPersistHeaders: false },
    h(GraphiQL.Footer, null, h(Guide)),
  ),
);
