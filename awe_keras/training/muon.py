"""Keras's Muon optimizer, extended to convolution kernels."""

import keras
import tensorflow as tf

from awe_keras._utils import private_apis

_NARROWEST = 16


class Muon(private_apis.MuonChoice, keras.optimizers.Muon):
    """Orthogonalises the updates of wide kernels. Other weights get Adam."""

    def orthogonalises(self, variable: keras.Variable) -> bool:
        return variable.name.endswith("kernel") and (
            min(variable.shape[0], variable.shape[-1]) >= _NARROWEST
        )

    def zeropower_via_newtonschulz5(
        self, x: tf.Tensor, steps: int
    ) -> tf.Tensor:
        matrix = super().zeropower_via_newtonschulz5(_as_matrix(x), steps)
        return tf.reshape(matrix, x.shape)

    def lr_adjust(self, x: tf.Tensor) -> tf.Tensor:
        return tf.reshape(super().lr_adjust(_as_matrix(x)), x.shape)


def _as_matrix(kernel: tf.Tensor) -> tf.Tensor:
    return tf.reshape(kernel, (-1, kernel.shape[-1]))
