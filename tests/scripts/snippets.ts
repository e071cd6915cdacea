/** Snippets, and the text of the reply to each. */
export const answers = [
  ["EditorInterface.get_edited_scene_root().name", "Main"],
  ["var a = 1; a + 1", "2"],
  ["var classes = [1]\nvar static_body = 0\nstatic_body += 2\nclasses.size() + static_body", "3"],
  ['print("a ", 1)', "a 1"],
  ['print("before")\nVector3(1, 2, 3)', "before\n(1, 2, 3)"],
  ["\uFEFF  var n := 0\r\n  for i in 4:\r\n      if i % 2: n += i\r\n      else:\r\n          n -= 1 # c\r\n  n", "2"],
  ["var n := 0\nfor i: int in 2:\n\tn += 1\nwhile n < 5:\n    n += 1\nn", "5"],
  ["func fib(n: int) -> int: return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(10)", "55"],
  ["var count := 0\nfunc add() -> void:\n\tcount += 1\nadd(); add()\ncount", "2"],
  ['await get_tree().process_frame\nprint("later")\n7', "later\n7"],
  ["func later():\n\tawait get_tree().process_frame\n\treturn 4\nlater()", "4"],
  ["[3, 1, 2].map(func(x): return x * 2).filter(func(x: int) -> bool: return x > 2)", "[6, 4]"],
  [
    "var a := [3, 1]\na.sort_custom(func(x, y):\n        if x == y: return false\n        return x < y\n  )\na",
    "[1, 3]",
  ],
  ['var d = {"f": func(): return 1, "g":\n   2}\n[d.f.call(), d.g]', "[1, 2]"],
  ['var x = 2\nmatch x:\n\t1, 2: print("low")\n\t{"a": 1}:\n\t\tpass\n\t_: print("high")', "low"],
  [
    "class P:\n\tvar v: int:\n\t\tget:\n\t\t\treturn 2\nenum E {A, B}\nstatic func e() -> E: return E.B\n[P.new().v, e()]",
    "[2, 1]",
  ],
  ["var t = 1 + \\\n   2\nif t:\n\treturn t", "3"],
  ["var list = []\nlist.append(1)", "null"],
  ["var list = []\nlist.append([1])", "null"],
  ['get_node(".").set_name("Main")', "null"],
  ['$".".get_class()', "Node3D"],
  ['RegEx.create_from_string("a+").search("baa").get_string()', "aa"],
  ['FileAccess.file_exists("res://main.tscn")', "true"],
  ["Color.from_hsv(0, 1, 1)", "#ff0000"],
  ["1 << 62", "4611686018427387904"],
  ["var loose := [1].front()\nloose", "1"],
];

/** Snippets that fail, with the code and the start of the message. */
export const failures = [
  ["var x = 1\n\nvar y = nope", "syntax-error", 'line 3: Identifier "nope" not declared'],
  ['var s = """\n\n"""\nvar x = null\nx.size()', "script-error", "line 5: Invalid call. Nonexistent function 'size'"],
  ["await get_tree().process_frame\n[1][[2][0]]", "script-error", "line 2: "],
  ['load("res://nope.tres")', "script-error", "line 1: "],
  ["$Nope.name", "script-error", 'line 1: Node not found: "Nope"'],
  ["[1].nope()", "script-error", "line 1: Invalid call. Nonexistent function 'nope'"],
  ["func f(n):\n\tf(n + 1)\n\tf(n + 1)\nf(0)", "script-error", "line 2: The recursion is too deep"],
  ["if true:\n\tpass\n x", "syntax-error", "line 3: This line's indentation"],
  ["print(\n1", "syntax-error", 'line 1: This "(" is never closed'],
  ["@tool\nextends EditorScript", "syntax-error", 'line 2: A snippet has no "extends"'],
  ["[".repeat(5000), "syntax-error", "line 1: The code nests deeper"],
];

export const endless = [
  "while true: pass",
  "for i in 1 << 60:\n\tpass",
  "func fib(n: int) -> int: return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(100)",
  "[1].map(func(x):\n\twhile true: pass)",
  "signal never\nawait never",
  "while true:\n\tawait get_tree().process_frame",
];
