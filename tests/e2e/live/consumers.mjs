// node consumers.mjs NODE_MODULES otlp|perfetto < EXPORT prints what a library that we did not write reads in it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [modules, format] = process.argv.slice(2);
const written = JSON.parse(readFileSync(0, "utf8"));

/** The request, after a trip through OpenTelemetry's protocol buffers, which drop all that is not theirs. */
function otlp() {
  const root = createRequire(`${modules}/`)("@opentelemetry/otlp-transformer/build/src/generated/root.js");
  const Request = root.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
  const recode = (request, from, to) => {
    for (const span of request.resourceSpans.flatMap((each) => each.scopeSpans[0].spans)) {
      for (const id of ["traceId", "spanId", "parentSpanId"]) {
        if (span[id]) span[id] = Buffer.from(span[id], from).toString(to);
      }
    }
    return request;
  };
  const bytes = Request.encode(Request.fromObject(recode(written, "hex", "base64"))).finish();
  return recode(Request.toObject(Request.decode(bytes), { longs: String, bytes: String }), "base64", "hex");
}

/** The slices that the trace engine of Chrome's developer tools draws, with the names of their threads. */
async function perfetto() {
  const { analyzeEvents } = await import(`${modules}/@paulirish/trace_engine/analyze-trace.mjs`);
  const { parsedTrace } = await analyzeEvents(written.traceEvents);
  const threads = [...parsedTrace.data.Renderer.processes.values()].flatMap((each) => [...each.threads.values()]);
  return threads.flatMap((thread) => thread.entries.map((slice) => [thread.name, slice.name]));
}

console.log(JSON.stringify(await { otlp, perfetto }[format]()));
