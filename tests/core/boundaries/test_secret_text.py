import pytest

from tractatus_core.boundaries.secret_text import holds_real_secret, names_a_secret
from tractatus_core.redaction import redact

MADE_UP = "q7Lm2Xv9Rk4Tb8Wn3Zc6Hd1Jf5Gs0PyUeAoI"


@pytest.mark.parametrize(
    "template", ["ghp_{}", "hf_{}", "sk_live_{}", "mysql://app:{}@db/shop", "const apiKey = '{}';", "Bearer {}"]
)
def test_a_real_secret_is_found_and_redacted(template):
    text = template.format(MADE_UP)
    assert holds_real_secret(text)
    assert MADE_UP not in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=your-key-goes-here-123",
        "password = hash_password2(raw)",
        "token: process.env.OAUTH2_TOKEN",
        "token = base64Token;",
        "secret: shop-tls-v2-cert",
        "postgres://app:${DB_PASSWORD}@db/shop",
        "class='sk-folding-cube-spinner-large'",
        f"publishableApiKey = '{MADE_UP}'",
        f"commit = '{MADE_UP}'",
        "if line.startswith('-----BEGIN PRIVATE KEY-----'):",
    ],
)
def test_placeholders_references_and_public_keys_are_not_secrets(text):
    assert not holds_real_secret(text)


def test_a_variable_is_known_by_the_end_of_its_name():
    assert all(map(names_a_secret, ["GH_TOKEN", "DB_PASS", "AWS_SECRET_ACCESS_KEY"]))
    assert not any(map(names_a_secret, ["PWD", "MAX_TOKENS", "TOKEN_URL", "NEXT_PUBLIC_API_KEY"]))
