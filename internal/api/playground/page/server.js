// What kind of server the page came from. The types mirror ../server.go.

/**
 * @typedef {object} Server
 * @property {boolean} returnsCodes
 * @property {boolean} textsCodes
 * @property {string} phone
 * @property {{phone: string, nickname: string, role: string}[]} [people]
 * @property {{text: string, command: string}[]} [gaps]
 */

/** @returns {Promise<Server>} */
export async function loadServer() {
  const response = await fetch("playground/server.json");
  return response.json();
}

/** The server as it was when the page was loaded. */
export const server = await loadServer();

/** True if the page may sign people in by itself. Elsewhere it would get no code, or would text a stranger. */
export const canBeAnyone = server.returnsCodes && !server.textsCodes;
