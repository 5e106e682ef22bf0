import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { listen } from "./loopback.ts";

interface Text {
  phone: string;
  code: string;
}

/** A stand-in for the webhook that texts login codes. */
export class SMSWebhook {
  url = "";
  behaviour: "accept" | "fail" | "hang" = "accept";
  /** Every request, whether it was accepted or not. */
  readonly texts: Text[] = [];

  static async start(t: TestContext): Promise<SMSWebhook> {
    const webhook = new SMSWebhook();
    const server = createServer(async (request, response) => {
      webhook.texts.push((await json(request)) as Text);
      if (webhook.behaviour !== "hang") response.writeHead(webhook.behaviour === "accept" ? 204 : 500).end();
    });
    webhook.url = await listen(t, server);
    return webhook;
  }
}
