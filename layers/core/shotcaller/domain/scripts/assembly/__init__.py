"""From raw shots, as any layout gives them, to a script. `script` takes these steps:

1. `pieces` cuts a shot's cells into parts with one role each, `inline` where a row has several.
2. `facts` takes out its number and time, and `timeline` makes seconds of all the times.
3. `talk` finds speech that has no label, and `speakers` who speaks, by `names`.
4. `shot` builds each shot, with `speech` for its dialogue and `quoted` for speech within its picture.
"""
