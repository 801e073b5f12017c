// Asks an ONNX export from JavaScript. docs/formats.md describes the folder.
// Usage: node onnx_client.mjs FOLDER PREMISE HYPOTHESIS
import { readFileSync } from "node:fs";
import { fingerprint64 } from "farmhash-modern";

// ONNX Runtime reports to Microsoft unless this is set before it is loaded.
process.env.ORT_DISABLE_TELEMETRY ??= "1";
const { default: ort } = await import("onnxruntime-node");

const [folder, premise, hypothesis] = process.argv.slice(2);
const read = (name) => readFileSync(`${folder}/${name}`, "utf8");
const { class_names, max_length, rules } = JSON.parse(read("awe_keras.json"));
const words = read("vocabulary.txt").split("\n");
const known = new Map(words.map((word, line) => [word, line + 1]));

// JavaScript spells a few things differently from RE2.
function regExp(pattern) {
  const source = pattern
    .replaceAll("\\x{", "\\u{")
    .replaceAll("\\p{C}", "\\p{Cc}\\p{Cf}\\p{Co}")
    .replace(/\\p\{(Han|Hiragana|Katakana)\}/g, "\\p{Script=$1}");
  return new RegExp(source, "gu");
}

function rewrite(text, steps) {
  for (const { only_if, rewrites } of steps) {
    if (only_if && !regExp(only_if).test(text)) continue;
    for (const [pattern, replacement] of rewrites) {
      text = text.replace(regExp(pattern), (...groups) =>
        replacement.replace(/\\(\d)/g, (_, number) => groups[number] ?? ""),
      );
    }
  }
  return text;
}

// JavaScript lacks case folding. A round trip through capitals does the same,
// and so turns "ß" into "ss", but for the dotless i and for Cherokee.
function foldCase(letter) {
  if (letter === "ı") return letter;
  const capital = letter.toLowerCase().toUpperCase();
  return /\p{Script=Cherokee}/u.test(letter) ? capital : capital.toLowerCase();
}

// Unicode's NFKC_Casefold. Letters go one by one, or a final sigma would stay.
function fold(text) {
  const folded = [...text].map((character) =>
    character.normalize("NFKC").replace(/./gsu, foldCase),
  );
  return folded.join("").replace(/\p{DI}/gu, "").normalize("NFC");
}

function idOf(token) {
  if (rules.number && regExp(`^(?:${rules.number})$`).test(token)) {
    return 2 ** 30 + Math.round(2 ** 24 * Math.asinh(Number(token)));
  }
  const bucket = Number(fingerprint64(token) % 2n ** 20n);
  return known.get(token) ?? words.length + 1 + bucket;
}

function idsOf(text) {
  // `stream` drops a character that the cut has split.
  const bytes = Buffer.from(text).subarray(0, 32 * max_length);
  const start = new TextDecoder().decode(bytes, { stream: true });
  const folded = fold(rewrite(start, rules.before_folding));
  const tokens = rewrite(folded, rules.after_folding).match(/[^ ]+/g) ?? [];
  const ids = [...tokens.slice(0, max_length).map(idOf), 0];
  return new ort.Tensor("int32", ids, [1, ids.length]);
}

const session = await ort.InferenceSession.create(`${folder}/model.onnx`);
const { probabilities } = await session.run({
  premise_ids: idsOf(premise),
  hypothesis_ids: idsOf(hypothesis),
});
class_names.forEach((name, i) => console.log(name, probabilities.data[i]));
