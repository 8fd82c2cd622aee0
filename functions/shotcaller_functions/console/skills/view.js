// The skill library. Using a skill is free; reading its whole text is bought once.
import { api } from "../core/api.js";
import { skillMatches, skills } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import t from "../phrases/skills.js";
import { button } from "../ui/buttons.js";
import { badge } from "../ui/display.js";
import { textInput } from "../ui/fields.js";
import { page } from "../ui/page.js";
import { empty, loaded } from "../ui/states.js";
import { openSkill, useButton } from "./reading.js";

export default ({ signal }) =>
  page(
    { title: t("skills"), lead: t("lead") },
    loaded(
      () => Promise.all([skills(), api.get("account/unlocks", { query: { limit: 1000 }, signal })]),
      ([listed, { unlocks }]) => library(listed, unlocks),
    ),
  );

function library(listed, unlocks) {
  const owned = new Set(unlocks.map(({ skillId }) => skillId));
  // What was bought can still be read after it is withdrawn.
  const withdrawn = unlocks
    .filter(({ skillId }) => !listed.some(({ id }) => id === skillId))
    .map(({ skillId, name }) => ({
      id: skillId,
      name,
      description: t("withdrawnText"),
      group: t("withdrawn"),
      withdrawn: true,
    }));
  const all = [...listed, ...withdrawn];
  if (!all.length) return empty("hash", t("none"), t("noneText"));

  const cards = new Map(all.map((skill) => [skill, skillCard(skill, owned.has(skill.id))]));
  const words = textInput("", { type: "search", placeholder: t("find"), "aria-label": t("find"), oninput: draw });
  const shelf = h("div.contents");
  let group = null;
  const filters = [null, ...new Set(all.map((skill) => skill.group))].map((name) => [
    name,
    button(name ?? t("all"), () => choose(name), { kind: "small" }),
  ]);

  function choose(name) {
    group = name;
    draw();
  }

  function draw() {
    const matches = (skill) => skillMatches(skill, words.value.trim(), skill.description);
    const shown = all.filter((skill) => (group === null || skill.group === group) && matches(skill));
    for (const [name, filter] of filters) filter.setAttribute("aria-pressed", name === group);
    return fill(
      shelf,
      shown.length
        ? h(
            "ul.shelf",
            shown.map((skill) => cards.get(skill)),
          )
        : empty("hash", t("noMatch"), t("noMatchText")),
    );
  }

  return [
    h(
      "div.stack",
      { role: "search" },
      h("div.search", words),
      h(
        "div.row.skill-groups",
        filters.map(([, filter]) => filter),
      ),
    ),
    draw(),
  ];
}

function skillCard(skill, unlocked) {
  const mark = Object.assign(badge(t("unlocked"), "good"), { hidden: !unlocked });
  const needs = skill.requiredInputs ?? [];
  return h(
    "li.card.stack",
    h("div", h("p.eyebrow", skill.group), h("div.row.apart", h("h2", skill.name), mark)),
    h("p.muted.skill-about", skill.description),
    needs.length > 0 && h("p.hint", t("needs", { inputs: needs.map((input) => t(input)).join(t("comma")) })),
    h(
      "footer.row",
      useButton(skill, "small"),
      button(t("read"), () => void openSkill(skill, () => (mark.hidden = false)), {
        kind: "quiet small",
        icon: "file",
        "aria-label": t("readNamed", skill),
      }),
    ),
  );
}
