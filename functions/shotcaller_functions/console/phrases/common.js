import { phrases } from "../core/i18n.js";

export default phrases({
  cannotPlay: [
    "The video cannot be played here. Reload the page, or download it.",
    "视频无法在此播放，请刷新页面或下载后观看。",
  ],
  close: ["Close", "关闭"],
  couldNotLoad: ["This could not be loaded", "加载失败"],
  credits: ["{n} {n|credit|credits}", "{n} 积分"],
  emptyFile: ["This file is empty.", "这个文件是空的。"],
  image: ["Image {n}", "图片 {n}"],
  leaveText: ["Your changes here are not saved, and will be lost.", "这里的修改还没有保存，离开后会丢失。"],
  leaveTitle: ["Leave without saving?", "不保存就离开？"],
  leaveYes: ["Discard changes", "放弃修改"],
  loading: ["Loading…", "加载中…"],
  more: ["Show more", "加载更多"],
  noAnswer: ["The server did not answer. Check your connection and try again.", "服务器没有响应，请检查网络后重试。"],
  notNow: ["Not now", "暂不"],
  retry: ["Try again", "重试"],
  seconds: ["{n} s", "{n} 秒"],
  storageRefused: ["The file could not be transferred. Try again.", "文件传输失败，请重试。"],
  deleteNamed: ["Delete {name}", "删除 {name}"],
  deleteTitle: ["Delete “{name}”?", "删除“{name}”？"],
  deleteYes: ["Delete", "删除"],
});
