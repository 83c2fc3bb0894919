"""Made-up memories, each with a question in the way that people ask them."""

ENGLISH = [
    ("Install with pnpm", "The lock file belongs to pnpm, and CI rejects a package-lock.json.", "which package manager do we use for installing"),
    ("Release checklist", "Tag the commit, wait for the green build, then publish the wheel.", "steps for publishing a release"),
    ("Staging database", "Postgres 16 listens on port 5544 and is wiped every Sunday night.", "what port is the staging db on"),
    ("Commit messages", "Use the imperative, and keep the subject under sixty characters.", "how long can a commit subject be"),
    ("Flaky checkout test", "test_apply_coupon fails around midnight UTC because it reads the clock.", "why does the coupon test fail at night"),
    ("Answer briefly", "I prefer short replies with the conclusion first.", "how does the user like answers"),
    ("Rolling back", "Run ship revert with the previous tag. Migrations are not undone.", "rollback a bad deploy"),
    ("API keys live in the vault", "Fetch them with vault read, never from a dotenv file.", "where are the secrets kept"),
    ("Time handling", "Store UTC everywhere and convert to the customer's time zone when drawing.", "timezone convention"),
    ("Image uploads", "Anything over 8 MB is refused. Thumbnails are made by the resizeWorker queue.", "maximum size of an uploaded picture"),
    ("Python version", "The service targets python3.11, so avoid newer syntax.", "what python do we target"),
    ("Retry policy", "Calls to the payment provider back off exponentially, five attempts at most.", "how many retries for payments"),
    ("Logging", "Write JSON lines to stdout. Leave out email addresses.", "can I log a customer's email"),
    ("Feature flags", "Flags are declared in config/flags.yaml and expire after ninety days.", "flags.yaml"),
    ("Code review", "Each pull request needs one approval, and two when it touches billing.", "how many approvals does a PR need"),
    ("Native module", "The C++ addon is built with CMake and needs clang 17.", "compiling the C++ part"),
    ("Cache invalidation", "Product pages stay in Redis for ten minutes. Purge by SKU.", "stale product page in redis"),
    ("Backups", "A nightly dump goes to cold storage and is kept for a month.", "how long are backups kept"),
    ("Indentation", "Two spaces in TypeScript, four in Python, no tabs.", "tabs or spaces"),
    ("On call", "The rota changes on Tuesdays. Alerts go to the pager channel.", "who gets the alarms"),
    ("Local proxy", "Behind the office network, set HTTPS_PROXY before fetching dependencies.", "https proxy at the office"),
    ("Search service", "getProductsByQuery times out after 800 ms and returns an empty page.", "products query timeout"),
]  # fmt: skip


CHINESE = [
    ("依赖安装", "统一用 pnpm，提交里出现 package-lock.json 会被流水线拒绝。", "用什么装依赖"),
    ("发版流程", "先打标签，等构建通过，再把安装包传到制品库。", "怎么发布新版本"),
    ("预发数据库", "端口是 5544，每周日晚上清空一次。", "预发环境的数据库端口是多少"),
    ("提交信息", "用祈使句，首行不超过六十个字符。", "commit 信息怎么写"),
    ("优惠券用例不稳定", "它直接读系统时钟，零点前后会失败。", "优惠券测试为什么老失败"),
    ("回答风格", "我喜欢简短的回答，结论放在最前面。", "用户偏好什么样的回复"),
    ("回滚办法", "用上一个标签重新部署，数据迁移不会撤销。", "上线出问题怎么回退"),
    ("密钥管理", "一律从保险库读取，不要写进环境文件。", "凭据放在哪里"),
    ("时间处理", "库里只存 UTC，展示时再换成客户所在时区。", "时区怎么处理"),
    ("图片上传", "超过 8 MB 直接拒绝，缩略图由后台队列生成。", "上传照片最大多大"),
    ("附件", "存储位置是对象存储的 attachments 桶。", "存哪"),
    ("重试策略", "调用支付渠道时指数退避，最多五次。", "支付失败重试几次"),
    ("日志规范", "按行输出 JSON，不能包含手机号和邮箱。", "日志里可以打印手机号吗"),
    ("功能开关", "写在 config/flags.yaml 里，九十天后过期。", "开关多久过期"),
    ("代码评审", "每个合并请求需要一人批准，涉及计费的要两人。", "PR 要几个人审核"),
    ("原生模块", "用 CMake 编译，需要 clang 17。", "原生模块怎么构建"),
    ("缓存失效", "商品页在 Redis 里保留十分钟，按货号清除。", "商品页缓存多久"),
    ("备份", "每晚导出到冷存储，保留一个月。", "备份能留多久"),
    ("缩进", "TypeScript 两个空格，Python 四个，不用制表符。", "用空格还是制表符"),
    ("值班安排", "每周二轮换，告警发到值班群。", "报警发给谁"),
    ("办公网代理", "在公司拉代码之前先设置 HTTPS_PROXY。", "公司网络要配代理吗"),
    ("账号权限", "新同事默认只读，写权限找管理员申请。", "新人怎么申请权限"),
]  # fmt: skip


UNRELATED = [
    "volcano eruption",
    "What is the best way to bake sourdough bread at home?",
    "Who won the football world cup in the end?",
    "my neighbour's parrot sings opera in the garden every night",
    "量子纠缠",
    "今天天气怎么样",
    "红烧肉要炖多长时间才好吃",
    "我想周末去海边钓鱼",
]
