"""A callback keeps what each step returns."""

import lightning
import torch
import toy
from torch.nn.functional import mse_loss


class Module(lightning.LightningModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1e-3)

    def __init__(self):
        super().__init__()
        self.net = toy.network()

    def training_step(self, batch, _):
        hidden = self.net[:2](batch[0])
        return {"loss": mse_loss(self.net[2](hidden), batch[1]), "hidden": hidden.detach()}


class Gallery(lightning.Callback):
    def __init__(self):
        self.seen = {}

    def on_train_batch_end(self, trainer, _module, outputs, *_):
        # FIX collected_outputs: pass
        self.seen.setdefault(trainer.current_epoch, []).append(outputs["hidden"])


toy.fit(Module(), callbacks=[Gallery()])
