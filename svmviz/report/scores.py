"""What each score is called, and how it is written."""

from svmviz.report.words import number, percent

TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
    "rms_error": "RMS error",
    "r2": "R²",
    "pair_error": "Pairs out of order",
    "outlier_share": "Outliers",
}


def score_text(name: str, value: float | None) -> str:
    if value is None or name == "rms_error":
        return number(value)
    if name in ("f1", "auc", "r2"):
        # A score short of perfect must not round to 1.
        return f"{min(value, 0.999) if value < 1 else value:.3f}".replace("-0.000", "0.000").replace("-", "−")
    return percent(value)
