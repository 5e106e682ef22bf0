// Keeps track of whom the server takes the caller for, by asking it.

import { messageOf } from "./api.js";
import { loadServer, server } from "./server.js";
import { currentAuthorization, watchAuthorization, whoIs } from "./session.js";

/** @import { Viewer } from "./session.js" */

/**
 * @typedef {object} Caller
 * @property {string | null} authorization The header that the open tab sends.
 * @property {boolean} isByHand The header comes from the Headers editor, not from the page's session.
 * @property {Viewer | null} [viewer] Null for a guest, and undefined until the server has said.
 * @property {string} [problem] Why the server has not said.
 * @property {boolean} [isOutdated] The server has been restarted with other flags since the page was loaded.
 */

const { useEffect, useState, useSyncExternalStore } = React;
const { useEditorContext, useExecutionContext } = GraphiQL.React;

/** @param {string | null} headers The text of the Headers editor. */
function typedAuthorization(headers) {
  try {
    return new Headers(JSON.parse(headers || "{}")).get("Authorization");
  } catch {
    return null; // Nothing runs until the text is mended.
  }
}

/**
 * Asks again after each run, and when the window gets the focus. It does not poll, since every
 * request renews the session.
 * @returns {Caller}
 */
export function useCaller() {
  const { tabs, activeTabIndex } = useEditorContext({ nonNull: true });
  const { isFetching, isSubscribed } = useExecutionContext({ nonNull: true });
  const typed = typedAuthorization(tabs[activeTabIndex].headers);
  const fromSession = useSyncExternalStore(watchAuthorization, currentAuthorization);
  const authorization = typed ?? fromSession;
  const [known, setKnown] = useState(/** @type {Partial<Caller>} */ ({}));

  useEffect(() => {
    let isCurrent = true;
    async function refresh() {
      const found = await Promise.all([whoIs(authorization), loadServer().catch(() => server)]).then(
        ([viewer, now]) => ({ viewer, isOutdated: JSON.stringify(now) !== JSON.stringify(server) }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (isCurrent) setKnown({ ...found, authorization });
    }
    if (!isFetching || isSubscribed) refresh();
    addEventListener("focus", refresh);
    return () => {
      isCurrent = false;
      removeEventListener("focus", refresh);
    };
  }, [authorization, isFetching, isSubscribed]);

  return { ...(known.authorization === authorization && known), authorization, isByHand: typed !== null };
}
