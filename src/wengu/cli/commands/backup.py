"""`wengu backup` and `wengu restore`. Neither needs the settings, which may be what is broken."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wengu.cli.options import chosen_home, home_option, json_option, named_folder
from wengu.cli.output import is_terminal, note, printable, show, show_json
from wengu.cli.speech import interface_language
from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.slash.formats import local_time

if TYPE_CHECKING:
    from wengu.home.backup.manifest import Manifest

_SAVED = Phrase("Backed up {count} files to {path}", "已将 {count} 个文件备份到 {path}")
_WITH_KEYS = Phrase(
    "Your keys (.env) are in it, unencrypted. Keep it private.", "其中含有未加密的密钥（.env），请妥善保管。"
)
_WITHOUT_KEYS = Phrase(
    "No keys (.env) are in it. --with-keys includes them.",
    "其中不含密钥（.env）。加上 --with-keys 可一并备份。",
)
_SKIPPED = Phrase(
    "Left out {name}: it is no plain file or folder, its name is not portable, or it lies over {depth} deep.",
    "未备份 {name}：它不是普通的文件或文件夹、名称无法跨系统使用，或层级超过 {depth} 层。",
)
_REPLACE = Phrase(
    "Replace {home} with the backup of {made}? The present home is moved aside, not deleted.",
    "要用 {made} 的备份替换 {home} 吗？现有的主目录会被移到一旁，不会删除。",
)
_NEEDS_YES = Phrase(
    "{home} is not empty. Add --yes to move it aside and restore.",
    "{home} 不是空的。加上 --yes 可将它移到一旁再恢复。",
)
_KEPT = Phrase("Nothing was changed.", "未作任何改动。")
_RESTORED = Phrase("Restored the backup of {made} to {home}", "已将 {made} 的备份恢复到 {home}")
_MOVED = Phrase("The old home is now {path}", "原来的主目录已移到 {path}")
_KEPT_KEYS = Phrase("Your present keys (.env) were kept.", "已保留现有的密钥（.env）。")
_SET_ASIDE = Phrase(
    "The backup may name another server, so WENGU_API_KEY is now {variable}. `wengu setup` gives it a key.",
    "备份中的服务地址可能不同，因此 WENGU_API_KEY 已改名为 {variable}。可用 `wengu setup` 设置密钥。",
)
_NO_KEYS = Phrase("It held no keys. `wengu setup` adds one.", "备份中没有密钥，可用 `wengu setup` 添加。")


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--with-keys", is_flag=True, help="Include the keys in .env, unencrypted.")
@json_option
@home_option
def backup(file: Path | None, with_keys: bool, as_json: bool) -> None:
    """Save the home as one archive, even while Wengu runs.

    FILE is a new file or a folder. By default, a dated file is written in the current folder.
    """
    from wengu.home.backup.create import create_backup
    from wengu.home.backup.manifest import MAX_DEPTH

    language = interface_language()
    made = create_backup(chosen_home(), file, with_keys=with_keys)
    count, has_keys = len(made.manifest.files), made.manifest.has_keys
    if as_json:
        show_json({"path": made.path, "files": count, "has_keys": has_keys, "skipped": made.skipped})
        return
    for name in made.skipped:
        note(_SKIPPED.say(language, name=name, depth=MAX_DEPTH), color="yellow")
    show(_SAVED.say(language, count=count, path=made.path))
    show((_WITH_KEYS if has_keys else _WITHOUT_KEYS).say(language))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("-y", "--yes", is_flag=True, help="Move the present home aside without asking.")
@home_option
def restore(file: Path, yes: bool) -> None:
    """Check a backup, and put it in the home's place."""
    from wengu.home.backup.restore import restore_backup

    home, language = named_folder(), interface_language()

    def may_replace(manifest: "Manifest") -> bool:
        if not (yes or is_terminal(sys.stdin)):
            raise UsageError(_NEEDS_YES.say(language, home=home))
        question = _REPLACE.say(language, home=home, made=local_time(manifest.made))
        return yes or click.confirm(printable(question), err=True)

    if (restored := restore_backup(file, home, may_replace=may_replace)) is None:
        raise click.ClickException(_KEPT.say(language))
    show(_RESTORED.say(language, home=home, made=local_time(restored.manifest.made)))
    if restored.old_home:
        show(_MOVED.say(language, path=restored.old_home))
    if restored.kept_keys:
        show(_KEPT_KEYS.say(language))
    elif not restored.manifest.has_keys:
        show(_NO_KEYS.say(language))
    if restored.key_set_aside:
        note(_SET_ASIDE.say(language, variable=restored.key_set_aside), color="yellow")
