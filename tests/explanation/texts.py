"""A model-written passage, a good explanation of it, and a sentence that it refutes."""

SOURCE = (
    "An electric current is a flow of charge, measured in amperes. "
    "Charge flows through a wire when there is a voltage across it. "
    "Every conductor opposes the flow, and this opposition is its resistance, measured in ohms. "
    "Ohm's law states that the current equals the voltage divided by the resistance: I = V / R. "
    "Raising the voltage increases the current, while raising the resistance decreases it."
)
SENTENCES = [
    "Wires are full of tiny bits of electric charge.",
    "When that charge flows along, we get a current, which we count in amperes.",
    "Charge needs a push to travel down a wire, and voltage supplies the push.",
    "Any conductor also fights the flow a little, with a resistance that we count in ohms.",
    "Ohm's law finds the current by dividing the voltage by the resistance.",
    "So extra voltage makes the current grow, and extra resistance makes the current shrink.",
    "Imagine a 6 V torch with a 2 Ω bulb, which draws a current of 6 / 2 = 3 A.",
]
GOOD = " ".join(SENTENCES)
FALSE = "A conductor never opposes the flow."
