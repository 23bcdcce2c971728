// Drives `serve` with vscode-jsonrpc, and prints what it saw as JSON.
// usage: node editor.js BINARY TARGET [FLAG...]
const {spawn} = require("node:child_process");
const {existsSync} = require("node:fs");
const rpc = require("vscode-jsonrpc/node");

async function main(binary, target, ...flags) {
  const server = spawn(binary, ["serve", ...flags], {stdio: ["pipe", "pipe", "inherit"]});
  const exited = new Promise(resolve => server.on("exit", resolve));
  const connection = rpc.createMessageConnection(
    new rpc.StreamMessageReader(server.stdout), new rpc.StreamMessageWriter(server.stdin));
  const seen = {updates: [], faults: []};
  connection.onError(([error]) => seen.faults.push(String(error)));
  connection.onNotification("testing/update", update => { seen.updates.push(update); });
  connection.listen();
  try {
    await connection.sendRequest("initialize", {processId: process.pid});
    const targets = [target];
    seen.discovery = await connection.sendRequest("testing/discover", {targets});
    const names = seen.discovery.suites.flatMap(suite => suite.tests.map(test => test.name));
    const hangs = name => /hangs/i.test(name);
    const tests = names.filter(name => !hangs(name));
    seen.run = await connection.sendRequest("testing/run", {targets, tests, jobs: 1, runId: "whole"});
    seen.explained = await connection.sendRequest("testing/explain", {inputs: [seen.run.tape]});

    const source = new rpc.CancellationTokenSource();
    const watch = setInterval(() => existsSync(process.env.PID_FILE) && source.cancel(), 50);
    seen.cancelled = await connection.sendRequest(
      "testing/run", {targets, tests: names.filter(hangs), timeout: 0}, source.token
    ).finally(() => clearInterval(watch));
    await connection.sendRequest("shutdown");
    await connection.sendNotification("exit");
  } finally {
    server.stdin.end();
    seen.exit = await exited;
    connection.dispose();
  }
  console.log(JSON.stringify(seen));
}

main(...process.argv.slice(2));
