from tutorium.student import Population

SKILLS = ("fractions", "ratios", "angles")
# Each skill has three items, as "ratios 0", from easy to hard. A step is a day.
STUDENTS = Population.model_validate(
    {
        "format": 2,
        "name": "class",
        "curriculum": {"subjects": {"course": SKILLS}},
        "initial_ability": 0,
        "ability_spread": 0.5,
        "topic_spread": 0.8,
        "learning_rate": 0.3,
        "memory": 60,
        "untaught_forgetting": 0.5,
        "step_seconds": 86_400,
        "items": [
            {"name": f"{skill} {level}", "skills": [skill], "difficulty": b, "variance": 0.01}
            for skill in SKILLS
            for level, b in enumerate((-1, 0, 1.5))
        ],
    }
)
