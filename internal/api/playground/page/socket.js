// Subscriptions over a WebSocket. GraphiQL's own client is not used, because it hides a lost
// connection and reconnects with the old cursor, which repeats events.

import { endpoint } from "./api.js";

/** @import { Operation, Result } from "./api.js" */

const pingEvery = 10_000;

/**
 * Passes each result to onResult, an error included, and then calls onEnd. Returns how to stop.
 * @param {Operation} operation
 * @param {string | null} authorization
 * @param {(result: Result) => void} onResult
 * @param {() => void} onEnd
 * @returns {() => void}
 */
export function subscribe(operation, authorization, onResult, onEnd) {
  const socket = new WebSocket(endpoint.replace(/^http/, "ws"), "graphql-transport-ws");
  /** @param {{type: string, id?: string, payload?: object}} message */
  const send = (message) => socket.send(JSON.stringify(message));

  let heard = true;
  const pings = setInterval(() => {
    if (!heard) return lose();
    heard = false;
    if (socket.readyState === WebSocket.OPEN) send({ type: "ping" });
  }, pingEvery);

  function stop() {
    clearInterval(pings);
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  /** @param {Result["errors"]} [errors] */
  function end(errors) {
    stop();
    if (errors) onResult({ errors });
    onEnd();
  }
  function lose() {
    end([{ message: "Connection lost. Run this again once the server is back." }]);
  }

  socket.onclose = lose;
  socket.onopen = () => send({ type: "connection_init", payload: { Authorization: authorization ?? "" } });
  socket.onmessage = ({ data }) => {
    heard = true;
    const { type, payload } = JSON.parse(data);
    if (type === "connection_ack") send({ type: "subscribe", id: "1", payload: operation });
    if (type === "next") onResult(payload);
    if (type === "error") end(payload);
    if (type === "complete") end();
  };
  return stop;
}
