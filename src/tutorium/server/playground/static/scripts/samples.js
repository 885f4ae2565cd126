// A passage and two explanations of it, all model-written.

const source =
  "Mass is the amount of matter in an object, and volume is the amount of space that the object " +
  "takes up. Density is the mass of an object divided by its volume. A block with a mass of " +
  "60 g and a volume of 20 cm³ has a density of 3 g/cm³. Water has a density of 1 g/cm³. An " +
  "object floats in water if its density is lower than that of water, and it sinks if its " +
  "density is higher.";

export const CAREFUL = {
  source,
  subject: "physics",
  response:
    "Start with two things you can measure. Mass tells you how much matter something contains. " +
    "Volume tells you how much room it fills.\n\n" +
    "Put the two together and you get density, which says how tightly that matter is packed. To " +
    "find it, you divide the mass by the volume. For example, a 40 g piece of wood that fills " +
    "80 cm³ has a density of 40 / 80 = 0.5 g/cm³.\n\n" +
    "This number predicts what the wood does in a pond, because you can compare it with water, " +
    "where each cubic centimetre holds one gram. The wood is less dense than water, so it floats. " +
    "A stone is denser than water, so it sinks.",
};

export const FLAWED = {
  source,
  subject: "physics",
  response:
    "Great question, this is a really fascinating topic! Density tells you how tightly the " +
    "matter in an object is packed. Mass is how much matter the object contains.\n\n" +
    "For example, a block with a mass of 60 g has a density of 60 / 20 = 4 g/cm³. An object " +
    "floats when it is denser than water. I hope that this helps!",
};
