/** Renders Markdown as elements. The text is never parsed as HTML, and nothing is fetched. */

import MarkdownIt from "markdown-it";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";

import { usePanel } from "../core/panel.ts";

type Token = ReturnType<typeof parser.parse>[number];

const parser = new MarkdownIt({ html: false, linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Any other link is shown as plain text.
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);

export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => renderTokens(parser.parse(text, {})), [text]);
  return (
    <div class="markdown" dir="auto">
      {content}
    </div>
  );
}

function renderTokens(tokens: Token[]): ComponentChild[] {
  const ancestors: { token: Token; siblings: ComponentChild[] }[] = [];
  let children: ComponentChild[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      ancestors.push({ token, siblings: children });
      children = [];
    } else if (token.nesting === 0) {
      children.push(leaf(token));
    } else {
      const opened = ancestors.pop();
      opened?.siblings.push(container(opened.token, children));
      children = opened?.siblings ?? children;
    }
  }
  return children;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  if (token.type === "link_open") return <Link url={String(token.attrGet("href"))}>{children}</Link>;
  return h(token.tag, token.tag === "ol" ? { start: token.attrGet("start") ?? 1 } : null, children);
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return renderTokens(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
      return "\n";
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image":
      return `![${token.content}](${String(token.attrGet("src"))})`;
    default:
      return token.content;
  }
}

function Link({ url, children }: { url: string; children: ComponentChild }) {
  const panel = usePanel();
  return (
    <a
      href={url}
      title={url}
      onClick={(event) => {
        event.preventDefault();
        event.stopPropagation();
        void panel.attempt(() => panel.bridge.request("openLink", { url }));
      }}
    >
      {children}
    </a>
  );
}
