// For scripts/check-shaders: passes each WGSL file that standard input names through Tint.

import { readFileSync } from "node:fs";
import { create } from "webgpu";

// The null backend needs no GPU.
const instance = create(["backend=null"]);
const adapter = await instance.requestAdapter();
const device = await adapter.requestDevice();
// Dawn crashes if these are collected before their device, which a constant that is never read again does not prevent.
globalThis.dawn = { instance, adapter };

/**
 * @param {string} code
 * @returns {Promise<string[]>} Tint's complaints, each with the line that it is about.
 */
async function errorsIn(code) {
  device.pushErrorScope("validation");
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const error = await device.popErrorScope();
  if (!error) {
    return [];
  }
  const lines = code.split("\n");
  const notes = messages.map(({ message, lineNum }) => `${message.split("\n")[0]}: ${lines[lineNum - 1]?.trim()}`);
  return notes.length > 0 ? notes : [error.message];
}

let report = "";
for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const errors = await errorsIn(readFileSync(path, "utf8"));
  report += `${errors.length > 0 ? "refused" : "ok"} ${path}\n` + errors.map((error) => `    ${error}\n`).join("");
}
// Dawn would keep the process alive.
process.stdout.write(report, () => process.exit(0));
