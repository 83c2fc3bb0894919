"""Word lists for search. A change to the first four lists needs a new index version."""
# ruff: noqa: SIM905

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any are aren't as at be because been
    before being below between both but by can can't cannot could couldn't did didn't do does doesn't
    doing don't done down during each either else ever every few for from further had hadn't has hasn't have
    haven't having he he'd he'll he's her here here's hers herself him himself his how how's i i'd i'll
    i'm i've if in into is isn't it it'll it's its itself just let's many me might more most much must
    my myself no nor not now of off on once only or other our ours ourselves out over own please really
    same shall she she'd she'll she's should shouldn't so some such than that that's the their theirs
    them themselves then there there's these they they'd they'll they're they've this those through to
    too under until up us very was wasn't we we'd we'll we're we've were weren't what what's when where
    where's whether which while who who's whom whose why will with won't would wouldn't you you'd you'll
    you're you've your yours yourself yourselves""".split()
)

IRREGULAR = {
    form: forms[0]
    for forms in (
        group.split("/")
        for group in """become/became begin/began/begun break/broke/broken bring/brought build/built
        buy/bought catch/caught child/children choose/chose/chosen come/came draw/drew/drawn
        drive/drove/driven eat/ate/eaten fall/fell/fallen feel/felt find/found fly/flew/flown
        forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given go/went/gone/goes
        grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held index/indices keep/kept
        know/knew/known lose/lost make/made man/men mean/meant meet/met mouse/mice
        overwrite/overwrote/overwritten pay/paid person/people rebuild/rebuilt rewrite/rewrote/rewritten
        run/ran say/said see/saw/seen sell/sold send/sent show/shown sing/sang/sung sit/sat sleep/slept
        speak/spoke/spoken spend/spent stand/stood take/took/taken teach/taught tell/told think/thought
        throw/threw/thrown understand/understood wake/woke wear/wore/worn win/won woman/women
        write/wrote/written""".split()
    )
    for form in forms[1:]
}
"""Irregular forms and their base words, which a stemmer cannot find."""

CONTRACTIONS = frozenset("s t d m ll re ve".split())
"""English endings after an apostrophe, which are part of their word."""

ELISIONS = frozenset(
    "c d j l m n s t qu jusqu lorsqu puisqu quoiqu un all coll dall dell nell sull quell quest".split()
)
"""French, Italian and Catalan words that join the next word with an apostrophe, as in `l'eau`."""

ENDINGS = "ations ating ated ators ments ings ities ies ied ness ers ly ively ables ibles ences ances ents ants izes izing ally ful ous"
"""Suffixes that the stemmer removes. A half-typed word may continue with one of them."""

CHINESE_FUNCTION_WORDS = """什么时候 多长时间 为什么 怎么样 是不是 有没有 能不能 可不可以 要不要 什么 怎么 怎样 如何 为何 哪里 哪儿 哪些 哪个
    哪一 哪种 多少 多久 是否 可以 应该 需要 我们 你们 他们 咱们 这个 那个 这些 那些 这里 那里 这样 一下 一个 一些 请问
    帮我 今天 现在 目前 最近 时候 还是 或者 以及 关于 的 了 吗 呢 吧 啊 呀 么 是 在 和 与 或 把 被 我 你 他 她 它 这 那 哪 谁 啥 请
    有 都 也 就 又 要 该""".split()
"""Chinese function words and question words, longest first. They count for little in a query."""

FILLER_WORDS = """ok okay yes yeah yep sure thanks thank hi hello hey go ahead continue proceed next good great
    fine nice look try help tell remind let need want like thing something know think make get
    好 好的 行 对 嗯 谢谢 多谢 继续 你好 试试 看看 再试 告诉 知道""".split()
"""Words that users say to an agent whatever the subject is."""

GENERAL_WORDS = """actually add address agent almost already always another anything around ask available back
    bad based begin best better big bit case change check clear code come complete correct
    current decide detail different easy end enough even everything exactly example exist
    explain far file find finish first fix follow give happen hard idea implement include
    instead issue item keep kind last later leave less little long lot make maybe mean move
    never new nothing old one option original part per place plan point possible probably
    problem project put question quick ready real reason review right run say second see seem
    set show simple since small start state step still stop stuff suggest support take task
    three time today together two understand update use user via way well whole within without
    work write wrong yet
    问题 代码 文件 项目 用户 使用 实现 方案 选项 计划 添加 增加 修改 检查 开始 完成 直接 然后 已经 所有 没有 不要 东西 地方""".split()
"""Words that occur in talk about any subject. A match on one of them says little."""

SYNONYMS = """\
存哪,存在哪,放哪,放在哪,存储位置,保存位置,存放位置,storage location
folder,directory,dir,目录,文件夹
path,路径
config,configuration,settings,配置,设置
delete,remove,删除,移除,删掉
install,安装
deploy,部署,上线
release,publish,发布,发版
rollback,roll back,revert,回滚,回退
build,compile,构建,编译,打包
test,测试
unit test,单元测试,单测
error,failure,exception,错误,报错,异常,失败
bug,defect,缺陷,故障
fix,repair,修复,解决
database,db,数据库
postgres,postgresql
kubernetes,k8s
javascript,js
typescript,ts
repository,repo,仓库,代码库
branch,分支
commit,提交
merge,合并
pull request,pr,merge request,合并请求
review,评审,审查,审核
dependency,deps,依赖
package manager,包管理器,包管理
documentation,docs,文档
comment,注释
log,日志
cache,缓存
backup,备份
restore,recover,恢复,还原
sync,synchronize,同步
password,passphrase,密码,口令
secret,credential,api key,密钥,凭据,凭证
token,令牌
login,signin,登录,登陆
auth,authentication,认证,鉴权
permission,authorization,权限,授权
account,账号,账户,帐号
environment,env,环境
environment variable,env var,环境变量
production,prod,生产环境,线上
staging,预发,预发布
server,服务器,服务端
frontend,前端
backend,后端
api,endpoint,接口
port,端口
proxy,代理
timeout,超时
retry,重试
performance,性能
slow,latency,延迟,卡顿,很慢
upgrade,update,升级,更新
migration,迁移
version,版本
format,格式化
indent,缩进
naming,命名,起名
convention,guideline,规范,约定
prefer,preference,偏好,喜欢,习惯
reply,answer,respond,回复,回答
language,语言
chinese,中文,汉语
english,英文,英语
search,搜索,检索,查找
start,launch,启动
restart,reboot,重启
image,picture,photo,图片,照片
email,mail,邮件,邮箱
meeting,会议,开会
alert,alarm,告警,报警
monitoring,监控
certificate,cert,证书
timezone,time zone,时区
editor,编辑器
computer,laptop,电脑,笔记本""".split("\n")
"""One group on each line, with commas between its phrases."""
