"""The Java that programs are made of. `$name` stands for any production of that name; see also generator.py."""

NUMBERS = ("int", "long", "float", "double")
ELEMENTS = ("boolean", "byte", "char", "short", *NUMBERS)

# The Java type of each kind of variable.
TYPES = {
    **{name: name for name in ("boolean", *NUMBERS)},
    **{f"{name}s": f"{name}[]" for name in ELEMENTS},
    "cell": "Cell", "shape": "Shape", "object": "Object", "objects": "Object[]", "text": "String",
    "box": "Integer",
}


def choices(text: str) -> list[str]:
    return [choice.strip() for line in text.strip().splitlines() for choice in line.split(" ¦ ")]


def of_integers(name: str) -> list[str]:
    return choices("""
        ($T + $T) ¦ ($T - $T) ¦ ($T * $T) ¦ ($T & $T) ¦ ($T | $T) ¦ ($T ^ $T) ¦ (- $T) ¦ (~$T)
        ($T << $int) ¦ ($T >> $int) ¦ ($T >>> $int) ¦ ($T << $small) ¦ ($T >> $small) ¦ ($T >>> $small)
        ($T + $T_literal) ¦ ($T * $T_literal) ¦ ($T & $T_literal) ¦ ($T / $divisor) ¦ ($T % $divisor)
        ($T / ($T | 1)) ¦ ($T % ($T | 1)) ¦ ($T / ($rare ? $T : 3)) ¦ ($T_variable++) ¦ ($T_variable ^= $T)
        Math.min($T, $T) ¦ Math.max($T, $T) ¦ Math.abs($T) ¦ Math.floorMod($T, $divisor)
        ($T_variable & -$T_variable) ¦ ($T_variable & ($T_variable - 1)) ¦ (~$T & $T) ¦ ($T * $small)
        Math.floorDiv($T, $divisor) ¦ Math.addExact($T >> 1, $rare ? $T : 1) ¦ Math.multiplyExact($rare ? $T : 1, 3)
    """.replace("$T", f"${name}"))


def of_floats(name: str) -> list[str]:
    return choices("""
        ($T + $T) ¦ ($T - $T) ¦ ($T * $T) ¦ ($T / $T) ¦ ($T % 7) ¦ (- $T) ¦ Math.abs($T)
        Math.min($T, $T) ¦ Math.max($T, $T) ¦ ($T_variable += $T) ¦ Math.copySign($T, 1) ¦ Math.signum($T)
    """.replace("$T", f"${name}"))


def of_numbers(name: str) -> list[str]:
    return [f"(({name}) ${other})" for other in NUMBERS if other != name] + 2 * [
        f"($boolean ? ${name} : ${name})", f"${name}_element", f"$cell.{name[0]}", f"{name}Field", f"${name}_call"]


# Productions with no operands, for where an expression has to end.
LEAVES = {
    "int": choices("""
        0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ 16 ¦ 31 ¦ 32 ¦ 255 ¦ 65535 ¦ 1000 ¦ (-1) ¦ (-7) ¦ (-128)
        0x40000000 ¦ 0x7fffffff ¦ 0x80000000
    """),
    "long": choices("""
        0L ¦ 1L ¦ 8L ¦ 63L ¦ (-1L) ¦ (-9L) ¦ 0x7fffffffL ¦ 0x80000000L ¦ 0xffffffffL ¦ 0x100000000L ¦ 0x123456789abL
        Long.MAX_VALUE ¦ Long.MIN_VALUE
    """),
    "float": choices("0f ¦ (-0f) ¦ 1f ¦ 2f ¦ 0.1f ¦ (-3.5f) ¦ 0x1p31f ¦ 1e-45f ¦ 3e38f ¦ Float.NaN"),
    "double": choices("0d ¦ (-0d) ¦ 1d ¦ 0.5 ¦ (-2.5) ¦ 0.1 ¦ 0x1p63 ¦ 1e300 ¦ Double.NaN ¦ Double.NEGATIVE_INFINITY"),
    "boolean": choices("booleanField ¦ (phase < 2) ¦ (phase > 2)"),
    **{f"{name}s": [f"{name}sField"] for name in ELEMENTS},
    "cell": choices("cellField ¦ CELL ¦ new Cell(1, 2L)"),
    "shape": choices("shapeField ¦ shapeField ¦ new Square()"),
    "object": choices("objectField ¦ ((Object) shapeField) ¦ ((Object) cellField)"),
    "objects": ["objectsField"],
    "box": ["boxField", "Integer.valueOf($int_variable)"],
    "text": choices('textField ¦ "sip" ¦ "\\u20ac"'),
}

EXPRESSIONS = {
    "int": of_integers("int") + of_numbers("int") + choices("""
        (+(byte) $int) ¦ (+(char) $int) ¦ (+(short) $int) ¦ (+$byte_element) ¦ (+$char_element) ¦ (+$short_element)
        (+$cell.b) ¦ (+$cell.c) ¦ (+$cell.s) ¦ $ints.length ¦ ($boolean ? 1 : 0) ¦ volatileField ¦ $int_element
        Integer.bitCount($int) ¦ Long.bitCount($long) ¦ Integer.numberOfLeadingZeros($int)
        Long.numberOfTrailingZeros($long) ¦ Integer.reverseBytes($int) ¦ Integer.rotateLeft($int, $small)
        Long.compare($long, $long) ¦ Double.compare($double, $double) ¦ Integer.compareUnsigned($int, $int)
        Integer.divideUnsigned($int, $divisor) ¦ Integer.signum($int) ¦ (+Short.reverseBytes((short) $int))
        Float.floatToIntBits($float) ¦ Math.round($float) ¦ Objects.checkIndex($int & 7, $ints.length)
        $shape.area($int) ¦ $shape.area($int) ¦ $shape.sides() ¦ squareField.area($int) ¦ ((Square) $shape).side
        $cell.add($int) ¦ $cell.divide($rare ? 0 : 2) ¦ ($rare ? Late.value : $int) ¦ ($rare ? $cell.next.i : $int)
        $text.length() ¦ $text.hashCode() ¦ (+$text.charAt($rare ? $small : 0)) ¦ $text.compareTo($text)
        $text.indexOf($text) ¦ $text.indexOf('o', $int) ¦ Arrays.mismatch($bytes, $bytes)
        ((int) INT_ELEMENT.getAndAdd($ints, $int & 7, $int)) ¦ ((int) INT_IN_BYTES.get($bytes, $int & 7))
        ((IntUnaryOperator) x -> x * 3 + intField).applyAsInt($int) ¦ (+$box) ¦ (+$box)
        (+switch ($int & 1) { case 0 -> 3; default -> { for (; CELL.b++ % 4 != 0; ) intField++; yield $int; } })
        ($object instanceof Cell ? ((Cell) $object_variable).i : 4) ¦ (RUN + $int - sameAsRun)
        (+Short.valueOf((short) $int)) ¦ (+Character.valueOf((char) $int)) ¦ Math.incrementExact($int >> 1)
    """),
    "long": of_integers("long") + of_numbers("long") + choices("""
        ($long / $long_divisor) ¦ ($long % $long_divisor) ¦ ($int & 0xffffffffL) ¦ Math.multiplyHigh($long, $long)
        Long.reverseBytes($long) ¦ Long.rotateRight($long, $small) ¦ Double.doubleToLongBits($double)
        ((long) LONG_ELEMENT.compareAndExchange($longs, $int & 7, $long, $long)) ¦ $shape.scale($long, $double)
    """),
    "float": of_floats("float") + of_numbers("float") + ["Float.intBitsToFloat($int)"],
    "double": of_floats("double") + of_numbers("double") + choices("""
        Math.sqrt($double) ¦ Math.floor($double) ¦ Math.ceil($double) ¦ Math.rint($double) ¦ StrictMath.log($double)
        Double.longBitsToDouble($long)
    """),
    "boolean": choices("""
        ($int $relation $int) ¦ ($int $relation $int) ¦ ($int $relation $int_literal) ¦ ($counter $relation $int)
        ($int_variable $relation $small) ¦ ($int_variable $relation $int_variable) ¦ ($long $relation $long)
        ($float $relation $float) ¦ ($double $relation $double) ¦ (($int & $int_literal) == 0) ¦ (($long & $long) != 0)
        ($int % $divisor == 0) ¦ ($long % $divisor != 0)
        ($boolean && $boolean) ¦ ($boolean || $boolean) ¦ ($boolean ^ $boolean) ¦ (!$boolean) ¦ $rare ¦ $cell.z
        ($cell == $cell) ¦ ($cell.next != null) ¦ ($object == $object) ¦ ($object instanceof $class)
        ($object.getClass() == $class.class) ¦ $class.class.isInstance($object) ¦ $text.equals($text)
        $boolean_element ¦ $boolean_call ¦ Arrays.equals($ints, $ints) ¦ Thread.holdsLock($cell) ¦ ($box == $box)
        (Boolean.valueOf($boolean) == Boolean.TRUE) ¦ (Character.valueOf((char) $int) == Character.valueOf('\\0'))
    """),
    **{f"{name}s": choices(f"""
        ${name}s.clone() ¦ (new {name}[$rare ? $small - 1 : 24]) ¦ ($boolean ? ${name}s : ${name}s)
        Arrays.copyOf(${name}s, 20) ¦ ($very_rare ? null : ${name}s)
    """) for name in ELEMENTS},
    "cell": choices("""
        new Cell($int, $long) ¦ new Cell($double, $cell) ¦ ($boolean ? $cell : $cell) ¦ $cell_call
        ($very_rare ? $cell.next : $cell) ¦ ($very_rare ? (Cell) $object : $cell)
    """),
    "shape": choices("($boolean ? $shape : $shape) ¦ ($rare ? new Circle() : $shape) ¦ ((Shape) squareField)"),
    "object": choices("""
        ((Object) $cell) ¦ ((Object) $shape) ¦ ((Object) $text) ¦ ((Object) $ints) ¦ ((Object) $objects)
        $objects[$index] ¦ ($boolean ? $object : $object)
    """),
    "box": choices("Integer.valueOf($int) ¦ Integer.valueOf($box + 1) ¦ ($boolean ? $box : $box)"),
    "objects": choices("$objects.clone() ¦ ($rare ? (Object[]) new Cell[24] : $objects)"),
    "text": choices("""
        TEXTS[($int & 255) % 6] ¦ String.valueOf($int) ¦ new String($chars) ¦ ($boolean ? $text : $text)
        new StringBuilder().append($long).append((char) $int).toString()
        new StringBuilder().append($text_variable).append($ints_variable[1]).append('-').toString()
    """),
}

WORDS = {
    "relation": choices("< ¦ <= ¦ > ¦ >= ¦ == ¦ !="),
    "small": choices("0 ¦ 1 ¦ 2 ¦ 3 ¦ 4 ¦ 7 ¦ 8 ¦ 13 ¦ 24 ¦ 31 ¦ 33"),
    "divisor": choices("1 ¦ -1 ¦ 2 ¦ 3 ¦ -4 ¦ 7 ¦ 10 ¦ 16 ¦ -641 ¦ 0x40000000 ¦ 0x7fffffff ¦ 0x80000000"),
    "long_divisor": choices("1000000007L ¦ 0x100000000L ¦ -0x100000001L ¦ Long.MAX_VALUE ¦ Long.MIN_VALUE"),
    "rare": choices("(phase > 1 && ($int & 7) == 1) ¦ (phase > 2 && $boolean) ¦ (phase == 4) ¦ ($int_variable == -1)"),
    "very_rare": ["(phase > 2 && ($int & 15) == 3)"],
    "class": choices("Cell ¦ Shape ¦ Square ¦ Circle ¦ String ¦ int[] ¦ Object[] ¦ Cell[] ¦ Comparable"),
    "caught": choices("""
        RuntimeException ¦ RuntimeException ¦ RuntimeException ¦ IndexOutOfBoundsException ¦ NullPointerException
        ArithmeticException ¦ Failure
    """),
    "index": choices("""
        $counter ¦ $counter ¦ $counter ¦ $counter + 1 ¦ $counter + ($int_variable & 3) ¦ $counter - ($rare ? 1 : 0)
        $counter + phase ¦ 23 - $counter ¦ $int & 7 ¦ $int & 15 ¦ ($int >>> 1) % 9 ¦ 0 ¦ 1 ¦ 2 ¦ $rare ? $int : 1
        2 * $counter + drift % 2 ¦ 23 - ($counter << 1)
    """),
    "start": choices("0 ¦ 0 ¦ 1 ¦ ($int & 3) ¦ 3 - phase ¦ 3 - drift"),
    "limit": choices("$ints_variable.length ¦ $bytes_variable.length - 4 + drift ¦ 3 ¦ 9 ¦ 16 + 3 * phase ¦ $bound"),
    "step": choices("1 ¦ 1 ¦ 1 ¦ 2 ¦ 3 ¦ 5"),
    "extreme": choices("0x7ffffff8 + $small % 8 ¦ 0x7fffffff ¦ 0x80000000 + $small ¦ $int_variable ¦ $small"),
    "operator": choices("+ ¦ - ¦ * ¦ /"),
    "integer_operator": choices("+ ¦ - ¦ * ¦ & ¦ | ¦ ^ ¦ << ¦ >> ¦ >>>"),
    "lane": choices("$new ¦ $new ¦ $new + 1 ¦ $new + 3 ¦ $new + drift % 4"),
    "kernel_limit": choices("@a.length - 3 ¦ @b.length - 3 ¦ @a.length - 5 + drift ¦ 9 + $bound"),
    "scaled": choices("""
        2 * $new ¦ 3 * $new + drift ¦ ($new << 1) + 1 ¦ @a.length - 1 - 2 * $new ¦ $new * -2 + 23 - drift
        ($new + drift) * 2 ¦ 2 * $new - drift / 8 ¦ 23 - $new
    """),
    "scaled_loop": choices("""
        for (int $new = $start & 3; $new < 8 + drift; $new += $step) ¦ for (int $new = 0; $new < @a.length / 2; $new++)
        for (int $new = 7 + drift; $new >= 0; $new -= $step) ¦ for (int $new = 0; $new <= @a.length / 3; $new += $step)
    """),
    "kernel_loop": choices("""
        for (int $new = $start; $new < $kernel_limit; $new++) ¦ for (int $new = $start; $new < $kernel_limit; $new++)
        for (int $new = $start; $new < $kernel_limit; $new++) ¦ for (int $new = $kernel_limit - 1; $new >= 0; $new--)
        for (int $new = $start; $new <= $kernel_limit - 1; $new += $step)
        for (int $new = $kernel_limit - 1; $new > $start; $new -= $step) ¦ for (int $new = 0; $new < 5; $new += $step)
        for (int $new = $kernel_limit; --$new >= 0; ) ¦ for (int $new = $start - 1; ++$new < $kernel_limit; )
    """),
    "update": choices("= ¦ = ¦ += ¦ -= ¦ *="),
    **{f"{name}_element": [f"${name}s[$index]"] for name in ELEMENTS},
    **{f"{name}_literal": LEAVES[name] for name in NUMBERS},
}

STATEMENTS = [
    *(3 * [f"${name}_variable $update ${name};" for name in ("int", *NUMBERS)]),
    *(f"${name}_variable = ${name};" for name in ("boolean", "cell", "shape", "object", "ints", "bytes", "text")),
    *(f"${name}_element $update ({name}) ${name if name in NUMBERS else 'int'};" for name in ("int", *ELEMENTS[1:])),
    *(f"$cell.{name[0]} $update ({name}) ${name if name in NUMBERS else 'int'};" for name in ("int", *ELEMENTS[1:])),
    *(f"{name}Field = ${name};" for name in ("boolean", *NUMBERS)),
    *(f"note(${name});" for name in ("boolean", *NUMBERS)),
    *choices("""
        $boolean_element = $boolean; ¦ $cell.z = $boolean; ¦ $cell.next = $cell; ¦ $objects[$index] = $object;
        volatileField += $int; ¦ if ($rare) cellField = $cell; ¦ if ($rare) note($cell);
        if ($rare) objectField = $object; ¦ $box_variable = $box; ¦ if ($rare) note($box == Integer.valueOf(+$box));
        $int_variable += $shape.area($int); ¦ $int_variable ^= $int_call; ¦ note($long_call); ¦ note($double_call);
        if ($very_rare) throw new Failure($int); ¦ if ($rare) $leave ¦ if ($boolean) $leave
        System.arraycopy($ints, $index, $ints, $index, $int & 3); ¦ System.arraycopy($objects, 1, $objects, $index, 2);
        Arrays.fill($bytes, (byte) $int); ¦ note((new int[2][$int & 3])[1].length);
        note((new long[3][2][$rare ? -1 : $small])[$int & 3][1].length);
    """),
]

# `$block` is a list of statements. `$new` names a fresh variable, the same one throughout a production.
COMPOUND_STATEMENTS = choices("""
    if ($boolean) $block ¦ if ($boolean) $block else $block ¦ if ($boolean) $block else $block ¦ if ($rare) $block
    try $block catch ($caught $new) { note($new); } ¦ try $block catch ($caught $new) $block ¦ try $block finally $block
    synchronized ($cell) $block ¦ synchronized ($cell_variable) $block ¦ switch ($int % 12) { $cases }
    synchronized (CELL) { $block synchronized ($cell_variable) { synchronized (CELL) $block } $block }
    switch ($int) { $cases } ¦ try { $block mayFail($int); $block } catch (Failure $new) $block
    try { synchronized ($cell) { $block mayFail($int); } } catch ($caught $new) { note($new); }
""")

# `$body` is a block in which `$new` is a counter. Where a loop might not end, `$fuel` ends it.
LOOPS = choices("""
    for (int $new = 0; $new < $limit; $new++) $body ¦ for (int $new = $start; $new < $limit; $new += $step) $body
    for (int $new = $start; $new <= $limit; $new += $step) $body
    for (int $new = 0; $new != ($bound & 15); $new++) $body
    for (int $new = $limit - 1; $new >= 0; $new--) $body ¦ for (int $new = $limit; $new > $start; $new -= $step) $body
    for (int $new = $limit; --$new >= 0; ) $body ¦ for (int $new = 1; $new < 20; $new *= 2) $body
    for (int $new = $extreme; $new $relation $extreme; $new += $step) { $fuel $body }
    for (int $new = $extreme; $new $relation $extreme; $new -= $step) { $fuel $body }
    for (int $new = $start; $new < $int_variable; $new++) { $fuel $body } ¦ for (int $new : $ints) $body
    for (long @l = $start; @l < $limit; @l++) { int $new = (int) @l; $body }
    for (long @l = $long_literal + $small; @l $relation $long; @l += $step) { int $new = (int) @l & 15; $fuel $body }
    for (long @l = $long; @l > $long_literal - $small; @l -= $step) { int $new = (int) @l; $fuel $body }
    { int $new = $start; do $body while (++$new < $limit); } ¦ for (byte $new = 0; $new >= 0; $new += 13) $body
    { int $new = $extreme; do { $fuel $body } while (($new += $step) $relation $extreme); }
    for (int $new = $extreme; ($new -= $step) $relation $extreme; ) { $fuel $body }
    for (int $new = $small % 5; $new > 0; $new -= $step) $body ¦ for (short $new = 0; $new < 20; $new += $step) $body
    for (int $new = $extreme, @j = $extreme; $new $relation @j; $new += 2, @j -= 2) { $fuel $body }
""")


def kernels(element: str) -> list[str]:
    """Loops with no calls, over two arrays that may be the same one. `@a` is a variable of the loop's."""
    number = element if element in NUMBERS else "int"
    operator = "$operator" if number in ("float", "double") else "$integer_operator"
    bodies = choices(f"""
        @a[$lane] = ({element}) (@b[$lane] {operator} @k); ¦ @a[$lane] = ({element}) @k;
        @a[$lane] += @b[$lane] {operator} @a[$lane]; ¦ @sum += @a[$lane] {operator} @b[$lane];
        @a[$lane] = ({element}) -@b[$lane]; @b[$lane] *= ${number}_literal; ¦ @sum = Math.max(@sum, @a[$lane]);
        @sum = @sum * 31 + @a[$lane]; ¦ @a[$lane] = ({element}) ($new {operator} @b[$lane]); @sum ^= $new;
        @a[$lane] = ({element}) (@b[$lane] {operator} ${number}_literal {operator} @a[$lane]);
        if (@a[$lane] $relation @k) @sum += @b[$lane]; ¦ @sum += @a[$lane]; if (@b[$lane] == @k) break;
        {number} @t = @k; @k = @sum; @sum = @t {operator} @a[$lane]; ¦ @a[$lane] = @b[$lane]; @sum += @a[$lane];
        @a[$lane] = @b[$lane] $relation @k ? @a[$lane] : @b[$lane]; ¦ @sum += @k / @a[$lane]; @b[$lane]++;
        @a[drift] += @b[$lane]; ¦ @a[2] = ({element}) (@a[2] {operator} @k); @sum += @b[$lane];
        @sum += @k; ¦ @sum -= @a[$lane]; ¦ @a[$lane] = ({element}) Math.min(@a[$lane] {operator} @b[$lane], @b[$lane]);
        @a[$lane] = ({element}) (@a[$lane] {operator} @b[$lane] {operator} $small); ¦ @sum = Math.min(@a[$lane], @sum);
    """.replace("^=", "-=" if operator == "$operator" else "^="))
    field = element[0]
    on_cells = choices(f"""
        @c.{field} += @a[$lane]; ¦ @c.{field} += @a[$lane]; @sum += @d.{field}; ¦ @c.{field}++; @d.{field} -= @b[$lane];
        @sum += @c.{field}; if (@a[$lane] $relation @k) @c.{field} = @b[$lane];
        @c.{field} = @a[$lane]; @sum += @d.{field}; @c.{field} = @b[$lane];
    """)
    scaled = choices(f"@sum += @a[$scaled]; ¦ @a[$scaled] = ({element}) (@b[$scaled] {operator} @k);")
    paired = choices(f"""
        $kernel_loop @a[@j++] = ({element}) (@b[$lane] {operator} @k); ¦ while (@n-- > 0) @sum += @a[@j++];
        do @a[@j++] = @b[@n]; while (--@n != 0); ¦ for (; @j != @n; @n--) @a[@n] = @b[@n + drift % 3];
        for (; @j < @n; @j += 2) {{ @a[@j] += @b[@j + drift % 4]; @a[@j + 1] += @b[@j + drift % 4 + 1]; }}
        for (; @n > @j; @n -= 2) {{ @a[@n + 3] = @b[@n + 1]; @a[@n + 2] = @b[@n]; }}
        for (; @j < @n; @j++, @n--) @a[@j] = @b[@n]; ¦ for (; @n >= @j; @j += 2, @n -= 2) @sum += @a[@n + drift];
        while (@a[@j++] != @k && @j * 2 != 34 + drift) @sum += @b[@j]; ¦ while (@a[--@n] != @k && @n * 3 != drift) @j++;
        $kernel_loop {{ @sum += @a[$lane]; @j ^= (int) @b[$lane]; @n *= (int) @a[$lane] | 1; }}
    """)
    loops = [*(f"$kernel_loop {{ {body} }}" for body in bodies), *(f"$scaled_loop {{ {body} }}" for body in scaled),
             *(f"int @j = $start, @n = $kernel_limit - 4; {loop} note(@j); note(@n);" for loop in paired),
             *(f"Cell @c = $cell, @d = $cell; $kernel_loop {{ {body} }} note(@c);" for body in on_cells)]
    start = f"{element}[] @a = ${element}s, @b = ${element}s; {number} @k = ${number}, @sum = 0;"
    return [f"{{ {start} {loop} note(@sum); note(Arrays.hashCode(@a)); }}" for loop in loops]


def merges() -> list[str]:
    """Loops whose objects meet in phis, and loops with branches that they do not affect."""
    leave = "if ($rare) note(@c == CELL); if ($rare) note(@c);"
    bodies = choices("""
        @c = new Cell(@c.i + @a[$lane], @c.l * 3); ¦ if (@a[$lane] $relation @c.i) @c = new Cell($new, @c.l + 1);
        @c = (@a[$lane] & 1) == 0 ? CELL : new Cell(@c.i ^ $new, 5L); ¦ @c = new Cell(@c.i + 1, 2L); CELL.i += @c.i;
        Cell @d = @c; @c = new Cell(@d.i + $new, @d.l); if ($rare) note(@d == @c); @sum += @d.i;
        Cell @d = @a[$lane] > 0 ? new Cell($new, 1L) : null; if ($rare) note(@d == null); if (@d != null) @sum += @d.i;
        @box += @a[$lane]; if ($rare) note(@box == Integer.valueOf(+@box)); ¦ @sum += @flag ? @a[$lane] : @c.i;
        if (@flag) @a[$lane] = @sum; @sum += $new; if (@flag) @sum *= 3; ¦ @sum += @c.add($new) + @c.add(2);
        if (@flag) @c = new Cell(@sum, 1L); else if (@a[$lane] == 3) break; @sum += @c.i;
    """)
    return [f"{{ int[] @a = $ints, @b = @a; Cell @c = {first}; Integer @box = 100; boolean @flag = $boolean;"
            f" int @sum = 0; $kernel_loop {{ {body} }} {leave} note(@sum + @box + @c.i + @c.l); }}"
            for body in bodies for first in ("CELL", "new Cell($int, 1L)", "$cell")]


KERNELS = [kernel for element in ELEMENTS[1:] for kernel in kernels(element)] + merges()
