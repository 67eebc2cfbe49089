"""`maxd init`."""

import asyncio
import copy
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from maxd.cli.asking import Asker
from maxd.cli.doctor import finding_lines
from maxd.cli.interview import Interview, agents_from
from maxd.cli.options import bus_option
from maxd.cli.page import switch_page
from maxd.cli.recipes import packages_question, recipe_options, take_recipe_options, train
from maxd.cli.repeating import flags_for
from maxd.cli.system import opened_system, root_option, say
from maxd.common.extras import require
from maxd.errors import MaxdError
from maxd.guide import pairing, trial
from maxd.guide.choices import Choices
from maxd.guide.plan import Plan
from maxd.guide.present import Present, offered, spoken_word
from maxd.install.agents import installed_agents
from maxd.install.recipes import recipes
from maxd.install.system import POLICY, System, naming_files
from maxd.policy.sharing import Trust


def _by_agent(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for id, _, value in (each.partition("=") for each in given):
        if not id or not value.strip():
            raise click.BadParameter(f"expected {option.metavar}")
        values.setdefault(id, []).extend([] if value.lower() == "none" else [value])
    return values


def _trust(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    choice = click.Choice(list(map(str, Trust)), case_sensitive=False)
    by_agent = _by_agent(context, option, given)
    return {id: choice.convert((values or ["none"])[-1], option, context) for id, values in by_agent.items()}


@click.command(epilog=f"The agents: {', '.join(offered())}.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: take what Enter would, wherever no flag answers.")
@click.option("--board", metavar="NAME", help="A board that maxd knows, or none.")
@click.option("--input", metavar="CARD", help="The microphone's card.")
@click.option("--output", metavar="CARD", help="The speaker's card.")
@click.option("--levels/--no-levels", default=None, help="Let maxd set the cards' mixer levels, as it does at first.")
@click.option("--language", metavar="TAG", help="What the household speaks, such as en or de.")
@click.option(
    "--fetch-speech/--no-fetch-speech", default=None, help="Download the speech service's models, if missing."
)
@click.option("--stt", metavar="URI", help="A Wyoming recogniser, as tcp://HOST:PORT, or default.")
@click.option("--tts", metavar="URI", help="A Wyoming synthesiser, likewise.")
@click.option("--voice", metavar="NAME", help="One of that synthesiser's voices, or default.")
@click.option(
    "--agents", metavar="NAMES", help="All that are wanted, as in timer,music; or changes, as in +mpv,-music."
)
@click.option(
    "--wake-word",
    "wake_words",
    multiple=True,
    metavar="AGENT=PHRASE",
    callback=_by_agent,
    help="An installed word, a model's file, a phrase to train, or none. May be repeated.",
)
@click.option(
    "--requests",
    multiple=True,
    metavar="AGENT=TRUST",
    callback=_trust,
    help="May other agents hand it your requests: always, remember, ask or never. May be repeated.",
)
@recipe_options
@click.option("--state-folder", type=click.Path(path_type=Path), metavar="DIR", help="Keep all that is stored here.")
@click.option("--page/--no-page", "has_page", default=None, help="Let phones on the network open the owner's page.")
@click.option("--sound-test/--no-sound-test", default=True, help="Play four seconds of soft noise, and hear it.")
@click.option("--speak/--no-speak", default=True, help="End by speaking.")
@root_option
@bus_option
def init(root: Path, bus: str, yes: bool, agents: str | None, sound_test: bool, speak: bool, **options: Any) -> None:
    """Set up the speaker, or change how it is set up.

    It asks a few questions, and Enter is a good answer to each. Nothing changes until the last is answered.
    """
    settings, key, may_install = take_recipe_options(options)
    if has_page := options.pop("has_page"):
        require("page", "aiohttp")
    servers = {name: value for name in ("stt", "tts", "voice") if (value := options.pop(name)) is not None}
    by_flags, asker = Choices(settings=settings, key=key, speech=servers, **options), Asker(takes_defaults=yes)
    with opened_system(root, to_change=False) as system:
        refused = None
        while True:
            present, choices = Present(system, uses_these_cards=bus != "system"), copy.deepcopy(by_flags)
            choices.agents = None if agents is None else agents_from(agents, present)
            interview = Interview(asker, present, choices, refused)
            try:
                with naming_files():
                    interview.run()
                    asker.finish()
                    _carry_out(plan := Plan(present, choices), asker, may_install)
                break
            except MaxdError as error:
                if not asker.has_asked:
                    raise
                installs = asker.confirmed.get("--install-packages", may_install)
                _offer_another_round(error, _same_again(choices, installs, is_complete=interview.is_complete))
                refused = choices
        switch_page(system, has_page)
        if plan.board_set_up.needs_restart:
            say("The board works after a restart. Run sudo reboot, and then sudo maxd init --yes to test it.")
            return
        is_live = system.is_running or bus != "system"
        works = _try(system, bus, with_sound=sound_test) if is_live else True
        _tell_what_next(plan)
        if is_live and works and speak and present.has_speech(choices):
            _speak(plan, bus, waits=asker.has_asked)
    if not works:
        raise MaxdError("the set-up is saved, but not all of it works: mend what is said above, and run this again")


def _same_again(choices: Choices, may_install: bool | None, *, is_complete: bool) -> str:
    given = click.get_current_context().params
    switches = {"install-packages": may_install, "page": given["has_page"]}
    switches |= {name.replace("_", "-"): False for name in ("sound_test", "speak") if not given[name]}
    places = [
        f"--{name}={given[name]}" for name, usual in (("root", Path("/")), ("bus", "system")) if given[name] != usual
    ]
    return shlex.join(["sudo", "maxd", "init", *flags_for(choices, switches, is_complete=is_complete), *places])


def _offer_another_round(error: MaxdError, command: str) -> None:
    for line in (f"Error: {error}", "", "To go on later, this command has your answers:", f"  {command}", ""):
        say(line)
    if not click.confirm("Go through the questions again now? Enter then keeps each answer.", default=True):
        raise click.exceptions.Exit(1)


def _carry_out(plan: Plan, asker: Asker, may_install: bool | None) -> None:
    def installs(packages: Sequence[str]) -> bool:
        if may_install is not None:
            return may_install
        return asker.confirm("--install-packages", packages_question(packages), default=True)

    asker.explain()
    plan.check(installs)
    asker.finish()
    say("This will change:" if plan.steps else "The set-up stays as it is.")
    for step in plan.steps:
        say(f"  {step}")
    if plan.steps and asker.has_asked:
        click.confirm("Go ahead?", default=True, abort=True)
    plan.apply(train)
    for line in [*plan.board_set_up.notes, *([f"Done. The policy is {POLICY}."] if plan.steps else [])]:
        say(line)


def _try(system: System, bus: str, *, with_sound: bool) -> bool:
    ids = [agent.id for agent in installed_agents(system) if system.is_running and agent.starts_at_boot]
    if ids:
        say("Waiting for the agents to start.")
    warn = partial(say, "Testing the speaker and the microphone with four seconds of soft noise. Please keep quiet.")
    findings = asyncio.run(trial.try_device(system, bus, ids, with_sound=with_sound, before_sound=warn))
    for finding in findings:
        click.echo(finding_lines(finding))
    return all(finding.verdict != "fault" for finding in findings)


def _tell_what_next(plan: Plan) -> None:
    for id in plan.change.added:
        if recipes()[id].then:
            say(f"{id}: {recipes()[id].then}")
    agents = plan.change.policy.agents
    can_listen = [id for id in agents if id in recipes() and recipes()[id].wake_words]
    if can_listen and not any(agent.wake_words for agent in agents.values()):
        say(f'No agent has a wake phrase. To train one: sudo maxd init --wake-word "{can_listen[0]}=hey kitchen"')
    if pairing.ID in agents:
        say("")
        _tell_pairing(plan.system, [word.model for word in agents[pairing.ID].wake_words])


def _tell_pairing(system: System, words: list[str]) -> None:
    if not (found := pairing.pairing(system)):
        say("The agent of Home Assistant makes its key when it first runs. Then sudo maxd init --yes shows it.")
        return
    say("In Home Assistant, open Settings, Devices & services, and add this device. It is listed as an ESPHome device.")
    say(f"  Encryption key: {found.key}")
    say("If it is not listed, add the integration ESPHome by hand.")
    say(f"  Host: {' or '.join(found.addresses) or 'the address of this device'}")
    say(f"  Port: {found.port}")
    if words:
        say(f'Then say "{spoken_word(words[0])}" to talk to Home Assistant.')


def _speak(plan: Plan, bus: str, *, waits: bool) -> None:
    from maxd.cli.say import say_ready  # the agents' speech

    policy = plan.change.policy
    words = [word.model for id, agent in policy.agents.items() if id != pairing.ID for word in agent.wake_words]
    can_ask = bool(words and {"timer", "music"} & policy.agents.keys())
    say("")
    asyncio.run(trial.wait_for_speech(plan.system))
    try:
        say_ready(policy.language, bus, invites=can_ask)
    except MaxdError as error:
        raise MaxdError(f"the set-up is saved, but the device cannot speak: {error}") from None
    say(f'It is ready. Say "{spoken_word(words[0])}", and ask what time it is.' if can_ask else "It is ready.")
    if can_ask and waits:
        agent = asyncio.run(trial.who_answers(bus))
        say(
            f"{agent} heard you, and answered." if agent else "It heard no request. If you spoke, run: sudo maxd doctor"
        )
