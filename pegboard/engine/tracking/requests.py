"""The stories that begin with what the lights ask for."""

from pegboard.engine.tracking import costs
from pegboard.engine.tracking.costs import Act
from pegboard.engine.tracking.decoder import Decoder
from pegboard.engine.tracking.holes import Holes
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.story import Start, Step, Story


def ask(scene: Scene, decoder: Decoder, step: Step) -> None:
    """Adds the story of a player who obeys. It is there already, with the wrong holes still to do."""
    request, lead = scene.expected.request, decoder.lead
    if request is None:
        return
    same_game = request.to.game == scene.expected.node.game
    step = step.then_to(request.to) if same_game else Step.first(request.to, Start())
    oddities = lead.differences(request.to.position, scene.sensors.pegs, costs.ASKED, costs.ASKED)
    decoder.put_first([lead.then(costs.OBEY, oddities, step)])


def no_longer_asked(story: Story) -> Story:
    """To go on towards a request that has been dropped is a take-back of the player's own."""
    if not story.holes(costs.ASKED):
        return story
    return story.changing(costs.ASKED, costs.TO_UNDO).costing(costs.TAKE_BACK.cost)


def notice_a_known_position(scene: Scene, decoder: Decoder, recorded: Step) -> None:
    """Pegs that show the request, or a point in the recorded game, are there, however they came there."""
    request, lead, pegs = scene.expected.request, decoder.lead, scene.sensors.pegs
    if recorded.inferred and lead.step.line == recorded.line:
        # A move that was only presumed may now have been seen.
        recorded = lead.step
    believed = ~(lead.silent | lead.holes(costs.FORGOTTEN))

    def shows(position: Holes) -> bool:
        return not (position ^ pegs) & believed

    def staying_at(step: Step, act: Act) -> Story:
        return lead.then(act, lead.differences(step.positions[-1], pegs, costs.LEFT_OUT, costs.SPARE), step)

    on_the_way = next((node for node in request.way if shows(node.position)), None) if request else None
    # A loop shows the position that it began from, until its captures come off.
    in_ordinary_play = all(oddity is costs.TO_CAPTURE for oddity in lead.oddities.values())
    # A player may answer a set-up by taking back the jumps of the game before it, one by one.
    former = scene.expected.former if request and request.chosen else None
    retracing = former is not None and any(map(shows, former.positions[:-1]))
    if request and (shows(request.to.position) or retracing):
        ask(scene, decoder, recorded)
    elif on_the_way:
        # From here the player may go on obeying, or play on.
        step = recorded if on_the_way.jumps == recorded.line else recorded.then_to(on_the_way)
        decoder.put_first([staying_at(step, costs.OBEY)])
        ask(scene, decoder, step)
    elif not in_ordinary_play and pegs in recorded.positions:
        decoder.add([staying_at(recorded.back_to(recorded.positions.index(pegs)), costs.REBUILD)])
