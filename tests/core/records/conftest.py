from pathlib import Path

import pytest

MODELS = Path(__file__).parents[3] / ".cache" / "models"


@pytest.fixture
def embedding_model(require):
    folder = next(MODELS.glob("*/snapshots/*"), None)
    require(folder, "needs the embedding model, which `bootstrap.py test --everything` downloads")
    return folder
