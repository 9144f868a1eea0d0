"""What a reader wrote. The stored pickles refer to it by these names."""

import regretbook as rb


def index(arm):
    return arm.mean + arm.n**-0.5


def bonus(pair):
    return pair.n**-0.5


class InTurn(getattr(rb, "BanditAgent", object)):  # The first release had no such class.
    def __init__(self, stride):
        self.stride = stride

    def start(self, game, rng):
        self.game, self.t = game, 0

    def act(self):
        self.t += self.stride
        return self.t % self.game.A
