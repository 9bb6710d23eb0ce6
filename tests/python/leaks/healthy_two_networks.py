"""A generator and a critic take turns, with a teacher that is in `eval` mode."""

import torch
import toy
from torch.nn.functional import mse_loss

maker, critic, teacher = toy.network(), toy.network(), toy.network()
optimisers = [torch.optim.Adam(each.parameters()) for each in (maker, critic)]
data, unlabelled = toy.loader(), toy.loader()
for _ in range(3):
    for (x, y), (other, _) in zip(data, unlabelled, strict=True):
        with torch.no_grad():
            guess = teacher.eval()(other)
        made = maker(torch.cat([x, other]))
        toy.update(optimisers[1], mse_loss(critic(x + made[:256].detach()), y))
        toy.update(optimisers[0], mse_loss(made[256:], guess) - critic(x + made[:256]).mean())
