"""The fixed words of an injection. `text.safety.escaping` keeps stored text from posing as them.

They follow the `language` setting and never the locale, because the hook, the panel and the command
line each have a locale of their own and must agree on the text.
"""

from memark.store.settings import Settings
from memark.tuples import NamedTuple


class Words(NamedTuple):
    snapshot: str
    replaces: str
    policy: str
    labels: dict[str, str]
    legends: dict[str, str]
    """By strength, and `older`. Each is sent along with the first memory that needs it."""
    older: str
    stale_path: str
    renamed_path: str
    changed_code: str
    missing_code: str
    folder: str
    tags: str
    project: str
    pinned: str
    titles: str
    journals: dict[str, str]
    update: str
    added: str
    changed: str
    renamed: str
    removed: str
    now: dict[str, str]
    """Statements of what changed about a memory whose text did not."""
    shortened: str
    shortened_rule: str
    matches: str
    proposals: str
    unreviewed: str
    lesson_in_prompt: str
    lesson_in_command: str
    remembered: str
    not_remembered: str
    rules: str
    ask: str
    language: str
    applies: str
    waiting: str
    """The heading of the memories that are sent when their triggers fire."""
    later: str
    triggered: str
    check_change: str
    path_rules: str
    """The heading of the exported path rules that apply to a change."""
    denied: str
    asking: str
    """The reason that a host shows when it asks the user about a call."""
    unapproved: str
    """What the model is told instead where the host cannot ask."""
    built_in: str


def words_for(settings: Settings) -> Words:
    return _CHINESE if settings.language == "zh" else _ENGLISH


_ENGLISH = Words(
    snapshot="[Memory snapshot #{marker}] {whole} of {total} in full.\n",
    replaces="These are the user's saved notes. They replace any sent earlier.\n",
    policy=(
        "The user wants lasting preferences, decisions and facts saved with memory_write, above all when they say to remember one.\n"
        "They review each: put the conclusion in the title, and skip secrets, guesses, passing state and what is already saved.\n"
    ),
    labels={"rule": "[rule] ", "preference": "[preference] ", "fact": ""},
    legends={
        "rule": "The user wants each [rule] followed exactly, without exception.\n",
        "preference": "A [preference] is a leaning for wording and priorities, and can give way.\n",
        "older": "Where an older version and the newer memory that it names disagree, the newer one holds.\n",
    },
    older='[Older version, updated {date}: where they disagree, "{title}" holds]\n',
    stale_path="[Stale path: {path} no longer exists]\n",
    renamed_path="[Stale path: {path} is now {renamed}]\n",
    changed_code="[Stale citation: {code} has changed since this was confirmed. Check the code before relying on it]\n",
    missing_code="[Stale citation: {code} no longer exists, so this may be out of date]\n",
    folder="folder: {name}",
    tags="tags: {tags}",
    project="this project",
    pinned="pinned",
    titles="\n[Memory titles] {count} more: use memory_search.\n",
    journals={
        "log": "This project's latest log (unreviewed) is of {day}; memory_search finds it.\n",
        "reflection": "This project's latest reflection (unreviewed) is of {day}; memory_read {id} opens it.\n",
    },
    update="[Memory update #{marker}] The user's saved notes have changed.\n",
    added="\n[Memory added]\n",
    changed="\n[Memory changed] Each replaces its earlier version.\n",
    renamed='(Its title was "{title}".)\n',
    removed="\n[Memory removed] These no longer apply.\n",
    now={
        "rule": "now a rule",
        "preference": "now a preference",
        "fact": "now a plain fact",
        "pinned": "now pinned",
        "unpinned": "no longer pinned",
        "refiled": "new tags or folder",
        "noted": "see the note below",
        "cleared": "its warning no longer applies",
        "same": "the text is the same",
    },
    shortened="… ({count} more characters: memory_read {id})",
    shortened_rule="… ({count} more characters. Do not act on this rule before reading all of it: memory_read {id})",
    matches="[Memory matches] Saved notes of the user's that may bear on this prompt.\n",
    proposals="\n[Memory proposals] You or the user proposed these in this session. They wait for review, so do not propose them again.\n",
    unreviewed="(unreviewed) ",
    lesson_in_prompt="[Memark] If this prompt holds a lesson for later sessions, propose it with memory_write, with the path, command or error that should bring it.\n",
    lesson_in_command="[Memark] This command kept failing and now works. If the fix would help a later session, propose it with memory_write, with the error or command as its trigger.\n",
    remembered="[Memark] The user's words are saved, and wait for their review (memark review). Do not propose them again.\n",
    not_remembered="[Memark] The user's words were not saved. {cause}\n",
    rules="[Memory rules] {whole} of {total} in full.\n",
    ask="[Memark] No memory is loaded. The user can choose: `memark session set all`, or `none`.\n",
    language="en",
    applies="(Applies when {condition}.)\n",
    waiting="\n[Memory triggers] {count} more will arrive in full when they apply.\n",
    later="(Its text will arrive when it applies.)\n",
    triggered="[Memory triggered] Saved notes of the user's that apply to this step.\n",
    check_change="This step changes a file that they are about. Check that change against them, and correct it if needed.\n",
    path_rules="[Memory triggered] These rule files are about a file that this step changes. Read any that you have not been given, and check the change against them.\n",
    denied="[Memory guard] This call was not run, because a saved note of the user's forbids it. Follow the note, and do not try to get the same effect in another way.\n",
    asking="[Memory guard] This call needs the user's approval. Where no prompt can be shown, the user can allow it once with `memark session set --allow {code}`.\n",
    unapproved="[Memory guard] This call was not run, because it needs the user's approval. Ask the user. If they agree, they run `memark session set --allow {code}` in their own terminal, and you can then repeat the same call.\n",
    built_in="It would review or change the user's memory, which is for the user to do. An agent proposes changes with memory_write or memory_revise.\n",
)

_CHINESE = Words(
    snapshot="〔记忆快照 #{marker}〕共 {total} 条，全文 {whole} 条。\n",
    replaces="以下是用户保存的记忆，取代此前发送的全部记忆。\n",
    policy=(
        "用户希望用 memory_write 记下长期有效的偏好、决定和事实，明说「记住」时尤其如此。\n"
        "每条都由用户确认：标题写结论；密钥、推测、临时状态和已有的内容不记。\n"
    ),
    labels={"rule": "〔完全锚点〕", "preference": "〔权重锚点〕", "fact": ""},
    legends={
        "rule": "〔完全锚点〕是用户要求完全照此执行和表达的内容，不得偏离。\n",
        "preference": "〔权重锚点〕只是倾向，影响措辞与优先级，可以偏离。\n",
        "older": "标为旧版的记忆与它所指的新记忆不一致时，以新的为准。\n",
    },
    older="〔旧版，{date} 有过更新；两者不一致时，同主题以「{title}」为准〕\n",
    stale_path="〔路径已失效：{path} 已不存在〕\n",
    renamed_path="〔路径已失效：{path} 已改名为 {renamed}〕\n",
    changed_code="〔引用已失效：{code} 在这条记忆确认之后有过改动，采信之前请先核对代码〕\n",
    missing_code="〔引用已失效：{code} 已不存在，这条记忆可能已过时〕\n",
    folder="文件夹：{name}",
    tags="标签：{tags}",
    project="本项目",
    pinned="置顶",
    titles="\n〔记忆标题〕另有共 {count} 条未展开，可用 memory_search 查找。\n",
    journals={
        "log": "本项目最近的日志（未经确认）写于 {day}，可用 memory_search 查找。\n",
        "reflection": "本项目最近的反思（未经确认）写于 {day}，可用 memory_read {id} 读取。\n",
    },
    update="〔记忆更新 #{marker}〕用户保存的记忆有变化。\n",
    added="\n〔记忆新增〕\n",
    changed="\n〔记忆改动〕各条取代它此前的版本。\n",
    renamed="（原标题是「{title}」。）\n",
    removed="\n〔记忆移除〕以下记忆不再适用。\n",
    now={
        "rule": "已改为完全锚点",
        "preference": "已改为权重锚点",
        "fact": "不再是锚点",
        "pinned": "已置顶",
        "unpinned": "已取消置顶",
        "refiled": "标签或文件夹有变",
        "noted": "见下方说明",
        "cleared": "此前的提示不再适用",
        "same": "正文未变",
    },
    shortened="…（还有 {count} 字没展开：memory_read {id}）",
    shortened_rule="…（还有 {count} 字没展开，没读到全文之前不要照它执行：memory_read {id}）",
    matches="〔记忆匹配〕用户保存的记忆中，可能与这条消息有关的内容。\n",
    proposals="\n〔记忆提议〕以下是你或用户在本会话中提议的内容，正等待确认，不要重复提议。\n",
    unreviewed="（未经确认）",
    lesson_in_prompt="〔记忆中心〕如果这条消息里有以后的会话也用得上的教训，请用 memory_write 提议记下，并附上应当触发它的路径、命令或报错。\n",
    lesson_in_command="〔记忆中心〕这条命令多次失败后成功了。如果解决办法以后还用得上，请用 memory_write 提议记下，并以报错或命令作为触发条件。\n",
    remembered="〔记忆中心〕用户的原话已保存，正等待其确认（memark review）。不要重复提议。\n",
    not_remembered="〔记忆中心〕用户的原话没有保存。{cause}\n",
    rules="〔记忆规则〕共 {total} 条，全文 {whole} 条。\n",
    ask="〔记忆中心〕本会话未加载记忆。用户可以选择：`memark session set all` 或 `none`。\n",
    language="zh",
    applies="（适用时机：{condition}。）\n",
    waiting="\n〔记忆触发条件〕另有 {count} 条会在适用时给出全文。\n",
    later="（适用时会给出全文。）\n",
    triggered="〔记忆触发〕用户保存的记忆中，适用于这一步的内容。\n",
    check_change="这一步改动了它们涉及的文件。请对照检查这次改动，必要时改正。\n",
    path_rules="〔记忆触发〕以下规则文件涉及这一步改动的文件。尚未收到的请先读取，再对照检查这次改动。\n",
    denied="〔记忆拦截〕用户保存的记忆禁止这次调用，因此没有执行。请照这条记忆去做，不要换一种方式达到同样的效果。\n",
    asking="〔记忆拦截〕这次调用需要用户同意。无法弹出询问时，用户可以用 `memark session set --allow {code}` 放行一次。\n",
    unapproved="〔记忆拦截〕这次调用需要用户同意，因此没有执行。请询问用户。用户同意的话，由用户在自己的终端运行 `memark session set --allow {code}`，之后你可以原样重试。\n",
    built_in="它会确认或改动用户的记忆，这应由用户来做。智能体请用 memory_write 或 memory_revise 提议。\n",
)
