"""House rules as code; see docs/reference/house-rules.md. Each of these imports only those below it.

fast111, formula_c    what a rule's author imports: the shared verbs, and those of one game
loading, compiling    from a rules file to checked rules, and from those to machine code
keeping, wording      the rules' part of a position, and what they do in words
shown_cards           the same for the cards that they have shown
sections              the keys of that part in a position file
result_verbs          both games' verbs for partners, places and draws
showing_verbs         and for showing cards
verbs, verb_checks    the rest of both games' verbs, and the checks of their arguments
source/               reads a rule's text without running it
catalogue, shipped/   the ready-made rules
hooks/                the compiled code by which a game calls its rules
"""
