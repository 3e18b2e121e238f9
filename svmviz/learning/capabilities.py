"""What a fit can do beyond predicting. Machines and tasks declare these; panels and reports ask for them."""

from enum import Flag, auto


class Capability(Flag):
    NONE = 0

    # From the machine.
    ALPHA = auto()  # each point has a weight α, in `Model.dual`
    EXPANSION = auto()  # those weights make f = Σ cᵢk(x, xᵢ) + b
    SUPPORT_VECTORS = auto()  # the points with α ≠ 0 are called so
    MISTAKES = auto()  # α counts a point's mistakes
    CAP = auto()  # α has a cap, which tells free vectors from bound ones
    MARGIN = auto()  # the loss has its kink at y·f = ±1, or at the edge of a tube
    OBJECTIVE = auto()  # it minimises a regulariser plus a loss
    SUM_OF_LOSSES = auto()  # each point adds its own convex loss at a fixed price, so leaving it out cannot help it
    LOG_ODDS = auto()  # f is the logarithm of the odds of +1
    FEATURE_WEIGHTS = auto()  # `Model.feature_weights` makes f
    TRACE = auto()  # `Model.trace` lists its steps
    NEIGHBOURS = auto()  # f is a vote of the nearest points, so it moves in steps, and has no w, b or loss
    CLUSTERS = auto()  # the points in the region f ≥ 0 are to be sorted into its connected parts
    MEMBERS = auto()  # `Model.members` are the two-class fits that it is made of
    OUTPUTS = auto()  # it scores whole outputs, and each point has a most violated one
    TEXTBOOK = auto()  # it is the SVM that the bounds, the path and the KKT sentences are about
    PROGRAMME = auto()  # `textbook.Programme` states its dual, whatever the class weight, and with or without a bias

    # From the task.
    CLASSES = auto()  # the rows' classes matter
    CLASSIFIES = auto()  # each point is given one of them
    TWO_SIDES = auto()  # they make a +1 and a −1 side, which the sign of f tells apart
    EACH_CLASS = auto()  # each keeps its own brush and marker
    TAGS = auto()  # a class is a set of tags, and f has a value for each tag
    GRADES = auto()  # the classes have an order
    TARGET = auto()  # a column of numbers is to be predicted
    ONE_FUNCTION = auto()  # f is one number, and not one for each class
    LEAVE_ONE_OUT = auto()  # a single held-out point has an error
    CROSS_VALIDATION = auto()  # a held-out set has one


# What any machine has whose answer is that of a dual in α.
DUAL = Capability.ALPHA | Capability.EXPANSION | Capability.OBJECTIVE
