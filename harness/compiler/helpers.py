"""The JavaScript functions that give an operation its Python meaning."""

import re

# Each comes before those that it calls.
HELPERS = {
    "floorDivide": """(a, b) => {
  const rest = a % nonzero(b);
  return Math.round((a - rest) / b) - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
}""",
    "modulo": """(a, b) => {
  const rest = a % nonzero(b);
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}""",
    "nonzero": """(divisor) => {
  if (divisor === 0) throw new RangeError("division by zero");
  return divisor;
}""",
    "itemAt": "(array, i) => array[inRange(array, i)]",
    "inRange": """(array, i) => {
  if (!Number.isInteger(i) || i < -array.length || i >= array.length) {
    throw new RangeError("index is out of bounds");
  }
  return wrapIndex(array, i);
}""",
    "wrapIndex": "(array, i) => (i < 0 ? i + array.length : i)",
    "lesser": "(a, b) => (b < a ? b : a)",
    "greater": "(a, b) => (b > a ? b : a)",
}


def with_helpers(code: str) -> str:
    for name, helper in HELPERS.items():
        if re.search(rf"\b{name}\(", code):
            code = f"const {name} = {helper};\n\n{code}"
    return code
