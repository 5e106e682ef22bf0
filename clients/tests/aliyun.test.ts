import assert from "node:assert/strict";
import { createServer, type IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import { test } from "node:test";
import { listen } from "../loopback.ts";
import { Server } from "../server.ts";

// The SDK's default exports come out right only through require.
const require = createRequire(import.meta.url);
const { OpenApiUtil, $OpenApiUtil } = require("@alicloud/openapi-core");
const { default: Dysms, SendSmsRequest } = require("@alicloud/dysmsapi20170525");

test("a text to Aliyun is the request of its maker's SDK, and has the signature that the SDK gives it", async (t) => {
  const [accessKeyId, accessKeySecret, signName] = ["test-key", "test/secret+", "探店 *(~app)'!"];
  const requests: IncomingMessage[] = [];
  const standIn = createServer((request, response) => {
    requests.push(request);
    response.writeHead(200, { "Content-Type": "application/json" }).end('{"Code": "OK"}');
  });
  const { host } = new URL(await listen(t, standIn));
  const options = `sign=${encodeURIComponent(signName)}&template=SMS_1`;
  const server = await Server.start(t, ["--dev", `--sms-url=aliyun://${accessKeyId}:${encodeURIComponent(accessKeySecret)}@${host}?${options}`]);
  const { devCode } = await server.ask("", 'mutation { sendLoginCode(phone: "139 0000 0001") { devCode } }');

  const sdk = new Dysms(new $OpenApiUtil.Config({ accessKeyId, accessKeySecret, endpoint: host, protocol: "http" }));
  const templateParam = JSON.stringify({ code: devCode });
  await sdk.sendSms(new SendSmsRequest({ phoneNumbers: "13900000001", signName, templateCode: "SMS_1", templateParam }));

  const [ours, theirs] = requests.map(({ method, url, headers }) => {
    const { pathname, searchParams } = new URL(url ?? "", "http://127.0.0.1");
    return { method, pathname, query: Object.fromEntries(searchParams), headers };
  });
  assert.deepEqual({ ...ours, headers: null }, { ...theirs, headers: null });
  for (const name of ["x-acs-action", "x-acs-version", "x-acs-content-sha256"]) assert.equal(ours.headers[name], theirs.headers[name]);
  const signature = OpenApiUtil.getAuthorization(ours, "ACS3-HMAC-SHA256", ours.headers["x-acs-content-sha256"], accessKeyId, accessKeySecret);
  assert.equal(ours.headers.authorization, signature);
});
