indexlint_layer(picture-report USES analysis picture report)
