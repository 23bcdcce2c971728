# language: ja
機能: 店を開ける

  シナリオ: 合計が違う
    前提1 loaves
    ならばthe total is 2
    かつthe total is 1
