"""What is believed about a student part-way through their answers, as slots in an array.

The belief is Gaussian. A student has an aptitude and a log learning speed, which all topics share.
Given those, each topic's θ is independent:

    θ = base + on_aptitude · aptitude + on_speed · speed + noise of `variance`

so an answer costs the same however many topics there are. The student's passing form and the
item's difficulty each have a mean and a variance of their own.
"""

(
    # The population.
    DISCRIMINATION,
    FORGETTING_RATE,
    UNTAUGHT_FORGETTING,
    MISS_LEARNING,
    ZONE_WIDTH,
    CONFUSION,
    FORM_SPREAD,
    FORM_PERSISTENCE,
    # The student.
    APTITUDE,
    SPEED,
    APTITUDE_VARIANCE,
    COVARIANCE,
    SPEED_VARIANCE,
    FORM,
    FORM_VARIANCE,
    # The mean θ of the answer's topics.
    POOLED_BASE,
    POOLED_ON_APTITUDE,
    POOLED_ON_SPEED,
    POOLED_VARIANCE,
    # What the answer says about each of them: a slope and a curvature of its log likelihood.
    PULL,
    SHARPNESS,
    # The topic at hand.
    BASE,
    ON_APTITUDE,
    ON_SPEED,
    VARIANCE,
    GAINED,  # how far θ is expected to be from where it started
    RATE,
    NOISE,
    # The item at hand.
    DIFFICULTY,
    ITEM_VARIANCE,
    SLOTS,
) = range(31)

STUDENT = (APTITUDE, SPEED, APTITUDE_VARIANCE, COVARIANCE, SPEED_VARIANCE)
POOLED = (POOLED_BASE, POOLED_ON_APTITUDE, POOLED_ON_SPEED, POOLED_VARIANCE)
THETA = (BASE, ON_APTITUDE, ON_SPEED, VARIANCE, GAINED)

# For a whole log, the slots before BASE come once, then a block a topic, then one an encounter.
FIRST_TOPIC = BASE
TOPIC_SLOTS = DIFFICULTY - BASE
ITEM_SLOTS = SLOTS - DIFFICULTY
