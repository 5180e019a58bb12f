"""Programs that arrive as text, from a browser or as homework. They are never run as Python.

    text ─reader→ graph ─compiler→ plan ┊ plan ─emit→ weights ─marking→ passed or not
              in the sandbox            ┊              in the app or the command

Read it in this order: `limits`, `reader`, `building`, `worker`, `sandbox`, `program`, `marking`,
`sharing`.
"""
