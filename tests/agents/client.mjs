// Makes the calls in its second argument with the TypeScript SDK, and prints the results as JSON.
import { createRequire } from "node:module";

const [prefix, calls, command, ...args] = process.argv.slice(2);
const require = createRequire(`${prefix}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools();
const results = [];
const progress = [];
for (const [name, values] of JSON.parse(calls)) {
  const onprogress = ({ message }) => progress.push(message);
  results.push(await client.callTool({ name, arguments: values }, undefined, { onprogress }));
}
const { resourceTemplates } = await client.listResourceTemplates();
await client.close();
console.log(JSON.stringify({ tools, results, progress, resourceTemplates }));
