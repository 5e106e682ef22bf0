import { EventEmitter, once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import type { TestContext } from "node:test";
import { listen } from "./loopback.ts";

interface Link {
  client: Socket;
  isWebSocket: boolean;
  isSilent: boolean;
}

/** A TCP relay in front of a test's own server, which plays a bad network. */
export class Relay {
  root = "";
  private state: "up" | "cut" | "silent" = "up";
  private heldBack?: (() => void)[];
  private readonly links = new Set<Link>();
  private readonly events = new EventEmitter();

  static async start(t: TestContext, target: string): Promise<Relay> {
    const relay = new Relay();
    relay.root = await listen(t, createServer((client) => relay.accept(client, Number(new URL(target).port))));
    return relay;
  }

  /** Breaks every connection, and refuses new ones. */
  cut(): void {
    this.state = "cut";
    for (const { client } of this.links) client.destroy();
  }

  /** Drops all traffic, and closes nothing. A connection that meets this stays silent for good. */
  silence(): void {
    this.state = "silent";
    for (const link of this.links) link.isSilent = true;
  }

  /** Holds back HTTP answers while WebSockets flow. It resolves once the server has given one. */
  async delayAnswers(): Promise<void> {
    this.heldBack = [];
    await once(this.events, "held");
  }

  /** Resolves when a client next tries to open a WebSocket. */
  async nextWebSocket(): Promise<void> {
    await once(this.events, "websocket");
  }

  restore(): void {
    this.state = "up";
    for (const deliver of this.heldBack ?? []) deliver();
    this.heldBack = undefined;
  }

  private accept(client: Socket, port: number): void {
    if (this.state === "cut") return void client.destroy();
    const link: Link = { client, isWebSocket: false, isSilent: this.state === "silent" };
    this.links.add(link);
    const server = connect(port, "127.0.0.1");

    client.on("data", (chunk) => {
      if (/^upgrade: websocket/im.test(chunk.toString("latin1"))) {
        link.isWebSocket = true;
        this.events.emit("websocket");
      }
      if (!link.isSilent) server.write(chunk);
    });
    server.on("data", (chunk) => {
      if (link.isSilent) return;
      if (!this.heldBack || link.isWebSocket) return void client.write(chunk);
      this.heldBack.push(() => client.write(chunk));
      this.events.emit("held");
    });
    client.on("close", () => {
      this.links.delete(link);
      server.destroy();
    });
    server.on("close", () => {
      if (!link.isSilent) client.end();
    });
    // Each error is followed by a close, which is handled above.
    for (const socket of [client, server]) socket.on("error", () => {});
  }
}
