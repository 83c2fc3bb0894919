import pytest

from memark.messages import MemarkError
from memark.text.safety.invisible import find_invisible, strip_invisible
from memark.text.safety.redaction import from_model, masked
from memark.text.safety.secrets import MASK

# Made up, and put together here so that no scanner takes this file for a leak.
RANDOM = "q7Lm2Xv9Rt4Kp8Zc1Nb6Hs3Wd5Fj0Gy2Ta9Ue4Vi7Bo"
KEYS = [
    "AKIA" + RANDOM[:16].upper(),
    "ghp_" + RANDOM[:36],
    "github_pat_" + RANDOM,
    "sk-ant-api03-" + RANDOM,
    "sk-proj-" + RANDOM,
    "sk_live_" + RANDOM,
    "AIza" + RANDOM[:35],
    "xoxb-" + "1234567890-1234567890-" + RANDOM[:24],
    "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + RANDOM,
    "-----BEGIN OPENSSH "
    + f"PRIVATE KEY-----\n{RANDOM}\n{RANDOM}\n-----END OPENSSH PRIVATE KEY-----",
]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("sentence", ["Deploy with {} today.", "用这个{}部署", "`{}`", "It is {}."])
def test_a_key_is_masked_whole_and_refused_from_a_model(key, sentence):
    assert masked(sentence.format(key)) == sentence.format(MASK)
    with pytest.raises(MemarkError) as caught:
        from_model(sentence.format(key))
    assert key not in caught.value.message


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("The password is {}.", "hunter22"),
        ("The password for staging is `{}`", "Tr0ub4dor&3"),
        ("DB_PASSWORD={}", "s3cr3t!pw"),
        ("Password: {}", "P4SS_W0RD"),
        ("数据库密码是{}，别外传", "Abc12345"),
        ("postgres://app:{}@db/shop", "swordfish"),
        ('"api_key": "{}"', RANDOM[:20]),
        ("Authorization: Bearer {}", RANDOM),
        ("Authorization: Basic {}", RANDOM[:24]),
        ("**API key:** `{}`", RANDOM[:24]),
        ("## Deploy token\n\n{}", RANDOM[:24]),
        ("| Service | Token |\n|---|---|\n| CI | {} |", RANDOM[:24]),
        ("deploy --api-key {} --force", RANDOM[:24]),
        ("**Passphrase:** {}", "correct-horse-battery-staple"),
        ("**Password:** `{}`", "swordfish"),
        ("**Password:** {}", "$ecr3t!Pass"),
        ("**Password:** {}", "2024-Shop!x"),
        ("**Password:** {}", "Pä55wörd!x"),
        ("## Staging DB password\n\nUse {} for now.", "Xk9#vT2qLm"),
        ("## Staging DB password\n\nuser: admin\n{}", "Zq8vT2rLm4"),
        ("## Staging DB password\n\n```sh\n# rotate monthly\n{}\n```", "Zq8vT2rLm4"),
        ("## Staging DB credentials\n\nadmin:{}", "Xk9#vT2qLm"),
        ("## Staging passwords\n\n- web: {}", "Zq8vT2rLm4"),
        ("Password: {}", "butterfly"),
        ("User: app\r\n- **Staging password:** {}\r\n", "Swordfish"),
        ("password: {}\nhost: db", "xKqPzmWrTb"),
        ('{{"password": "{}", "user": "ci"}}', "swordfish"),
        ("PGPASSWORD={} psql shop", "swordfish"),
        ("spring.datasource.password={}", "swordfish"),
        ("测试库密码：{}，别外传", "swordfish"),
        ("htpasswd -bc /etc/nginx/.htpasswd admin {}", "swordfish"),
        ("Run `htpasswd -nbB -C 10 admin '{}' > auth`.", "two words"),
        ("htpasswd -c -b auth admin {} && nginx -s reload", "hunter22"),
        ("keytool -list -storepass {}", "swordfish"),
        ("| Host | Credentials |\n|---|---|\n| web001 | admin / {} |", "hunter22"),
        ("| Host | Test credentials |\n|---|---|\n| web001 | `ci@shop.test:{}` |", "hunter22"),
        ("| Host | Credentials |\n|---|---|\n| web001 | admin/{} |", "Zq8vT2rLm4"),
        ("| **Credentials** | `{}` |", "Xk9#vT2qLm"),
        ("**Login:** `admin` / `{}`", "hunter22"),
        ("mysql -uroot -p{} shop", "swordfish"),
        ("mysqldump -p'{}' shop", "two words"),
        ("curl -u ci:{} https://shop.test", "swordfish"),
    ],
)
def test_a_named_secret_is_masked(sentence, value):
    assert masked(sentence.format(value)) == sentence.format(MASK)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("value", ["hunter22", "Tr0ub4dor!3", "s3cr3t-Pa55_x"])
@pytest.mark.parametrize(
    "layout",
    [
        "**Password:** {}",
        "- **Password**: `{}`",
        "**Password:** `{}` (rotated yearly)",
        "**Password** `{}`",
        "__Password:__ {}",
        "*Password:* **{}**",
        "<b>Password:</b> {}",
        "**密码：** {}",
        "**密码：**{}",
        "Password (staging):      {}",
        "Password - {}",
        "DB_PASS={}",
        "Password: <code>{}</code>",
        "Password:<br>{}",
        "password: |\n  {}",
        "**Password**\n: {}",
        "User: app\n**Pass:** {}",
        "## Wi-Fi passcode\n\n{}",
        "user | pass\n---|---\nci | {}",
        "<password>{}</password>",
        "Password:\n{}",
        "User: app\n**Password:**\n\n`{}`",
        "- Password:\n  - {}",
        "The password is\n> {}",
        "Log in with this password:\n\n```text\n{}\n```",
        "## Staging DB password\n\n{}",
        "## Staging DB password\n\n```\n{}\n```",
        "## Password for the staging database\n\nIt is {}.",
        "## Admin password (staging)\n\nUse `{}` until March.",
        "Wi-Fi password\n---\n{}",
        "## 测试库密码\n\n{}",
        "| Key | Value |\n|---|---|\n| **Password** | `{}` |",
        "|user|app|\n|password|{}|",
        "| User | Password | Host |\n|:--|--|--|\n| app | - | db2.shop.test |\n| ci | {} | web001 |",
        "Host | Password\n--- | ---\nweb001 | {}",
        "mysql -h db -P3306 -u root -p{} shop",
        "`/usr/bin/mysqldump \\\n  -p{}`",
        'curl -sS -u "ci:{}" https://shop.test',
        "curl https://shop.test --user ci:{}",
        "sshpass -p {} ssh -p 2222 host",
        "redis-cli -h cache -a {} ping",
        "docker login -u ci -p {}",
        "sqlcmd -S db -U sa -P '{}'",
        "pg-tool --password {}",
        "machine shop.test login ci password {}",
        "CREATE USER app IDENTIFIED BY '{}';",
        "ALTER ROLE app PASSWORD '{}';",
        "<tr><th>Password</th>\n<td><code>{}</code></td></tr>",
        "User\tapp\nPassword\t{}",
        "**Passwort:** {}",
        "Mot de passe : `{}`",
        "## Contraseña\n\n{}",
        "| Пароль | {} |",
        "パスワード：{}",
        "sqlplus -s scott/{}@orcl",
        "lftp -u ci,{} ftp.shop.test",
        "openssl pkcs12 -in a.p12 -passin pass:{}",
        "openssl enc -d -aes256 -k {}",
        "helm registry login -u ci -p {} registry.shop.test",
        "cqlsh db -u app -p {}",
        "influx -username app -password {}",
        "echo '{}' | docker login -u ci --password-stdin",
        "echo {} | sudo -S reboot",
    ],
)
def test_a_password_is_masked_in_any_layout(layout, value, newline):
    layout = layout.replace("\n", newline)
    assert masked(layout.format(value)) == layout.format(MASK)
    assert masked(layout.format(MASK)) == layout.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in 1Password",
        "password: ${DB_PASSWORD}",
        "API_KEY=your-api-key-here-123456789",
        "postgres://user:password@localhost:5432/db",
        "token = get_token(request2)",
        "The token is refreshed hourly",
        "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b",
        "See src/components/settings/ApiKeyPanel2.tsx",
        "password = os.environ['PW']",
        "ghp_" + "x" * 36,
        "Use the task-runner-with-a-long-name-2 image",
        "http://localhost:8080/a@b",
        "The password is argon2id-hashed",
        "**Password:** in the team's vault",
        "**Password:** `${DB_PASSWORD}`",
        "## Password policy\n\n12chars!",
        "## Password reset\n\n`handleReset2`",
        "## Staging DB password\n\nAsk Ops. It is in `vault2/staging/db`, since 2026-01-01.",
        "## Staging DB password\n\nOPS-12345 tracks its rotation.",
        "## Refresh token\n\n`refreshAccessTokenIfNeeded` renews it.",
        "Password:\nUsername2: app",
        "Variables:\n\n- DB_PASSWORD\n- S3_BUCKET\n- region1",
        "| Column | Type |\n|---|---|\n| password | varchar(255) |\n| token | VARCHAR2 |",
        "| Password | Required |\n|---|---|\n| `$DB_PASSWORD` | v1.2.0 |",
        "**Password:** `required`",
        "Password: $DB_PASSWORD2",
        "Password: 12+chars",
        "Second pass: phase2",
        "## Credentials\n\nSee OAuth2Client, PostgreSQL16 and ops2@shop.test, or issue#1234.",
        "## Staging DB password\n\nAsk Ops.\n\n## Build\n\nThe id is Zq8vT2rLm4",
        "mysql -u root -p shop2024",
        'mysql -p"$MYSQL_PWD" -P3306',
        "mysql -pPASSWORD",
        "docker run --name mysql -p3306:3306 mysql",
        "mysql -e 'select 1' && mkdir -parents2",
        'curl -u "$USER:$TOKEN" https://shop.test',
        "curl -u user:password https://shop.test",
        "docker run -u 1000:1000 app",
        "docker login --password-stdin",
        "echo $TOKEN | docker login --password-stdin\necho hello2 | sudo tee /etc/motd",
        "sqlplus / as sysdba\nsqlplus app@db2/orcl19\nopenssl req -key server2.key",
        "<td>Password</td><td>varchar(255)</td>\nPassword\tsha256",
        "Das Passwort: siehe Tresor",
        "Password: required\nPassword: Bitwarden\nPassword: unchanged\npassword: string",
        "password: SecretStr\npassword: userEntry\npassword = entered\n{ password: current, a }",
        "connect(password=current)\n    password=current,",
        "Password: whatever Ops gave you",
        "Use htpasswd -b to add users",
        "htpasswd -c /etc/nginx/.htpasswd deploy",
        "htpasswd -b .htpasswd deploy $PASSWORD\nhtpasswd -nb username password",
        "| Service | Credentials |\n|-|-|\n| a | OAuth2 |\n| b | vault:shop2 |\n| c | secrets/db2 |",
        "| Service | Credentials |\n|-|-|\n| a | prod / us-east-1 |\n| b | `AWS_KEY_2` |",
        "Login: https://shop.test:8443\nLogin: localhost:3000/login\nCredentials: ~/.aws/shop2",
    ],
)
def test_talk_about_secrets_is_not_a_secret(text):
    assert masked(text) == text


def test_invisible_characters_do_not_hide_a_secret_or_reserved_syntax():
    assert masked(KEYS[1][:9] + "\u200b" + KEYS[1][9:]) == MASK
    assert from_model("<!-- mem\u200bory:x") == "<!--memory:x"


@pytest.mark.parametrize(
    "invisible",
    [
        "\u202e",
        "\u2066",
        "\u200b",
        "\u200d",
        "\ufe01\ufe02",
        "\U000e0068\U000e0069",
        "\x1b",
        "\u3164",
        "\u200f",
    ],
)
def test_invisible_text_is_found(invisible):
    assert find_invisible(f"a{invisible}b") == [(1, 1 + len(invisible))]
    assert strip_invisible(f"a{invisible}b") == "ab"


@pytest.mark.parametrize(
    "text",
    [
        "👨\u200d👩\u200d👧",
        "❤\ufe0f\u200d🔥",
        "1\ufe0f\u20e3",
        "می\u200cخواهم",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "שלום\u200f!",
        "ไทย\u200bไทย",
        "葛\U000e0100",
        "क्\u200dष",
    ],
)
def test_emoji_and_scripts_that_need_joiners_are_fine(text):
    assert find_invisible(text) == []


def test_half_of_a_surrogate_pair_in_a_password_is_no_error():
    assert masked("https://me:hunter\ud8002x@example.com") == f"https://me:{MASK}@example.com"
