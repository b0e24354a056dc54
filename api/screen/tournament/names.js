const HEADING = /^(#|no\.?|seed|name|names|coach|coaches|player|players|first name|last name|roster):?$/i;

/**
 * The names in a list as people type or paste it: numbered, bulleted, from a spreadsheet, or all on one line.
 * A comma parts names only on a single line of three or more, since "Surname, Given name" has one too.
 * @param {string} text
 */
export function namesIn(text) {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
  const isOneLine = lines.length === 1 && (lines[0].includes(";") || lines[0].split(",").length > 2);
  return (isOneLine ? lines[0].split(lines[0].includes(";") ? ";" : ",") : lines).map(nameIn).filter(Boolean);
}

/** @param {string} line */
function nameIn(line) {
  const cells = line
    .replace(/^\s*(\d+[.)]|[-*•])\s+/, "")
    .split("\t")
    .map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"))
    .filter((cell) => cell && !/^\d+\.?$/.test(cell));
  return cells.every((cell) => HEADING.test(cell)) ? "" : cells.join(" ").replace(/\s+/g, " ");
}
